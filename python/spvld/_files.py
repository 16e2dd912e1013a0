"""Functions that check a file, or make one kind of file of another."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from ._diagnostics import warn
from ._inputs import Inputs, Source, open_all, read
from ._options import Options
from ._values import Names

if TYPE_CHECKING:
    from typing_extensions import Unpack


def assemble(text: str, *, target_env: str | None = None, name: str = "the assembly") -> bytes:
    """Assembles `text` as `spirv-as` does, without linking or checking the module.

    The version is that of the text's `; Version:` line, or else that of `target_env`, or else 1.6.
    """
    return _native.assemble(name, text, target_env)


def disassemble(module: Source) -> str:
    """The module as `spirv-dis` prints it. The text assembles to the same module."""
    return _native.disassemble(*read(module, "the module"))


def validate(module: Source, **options: Unpack[Options]) -> None:
    """Raises `Error` if the module breaks a rule of the specification, or of `target_env`.

    It may also be assembly or a library. The other options are those that `spirv-val` has too, such
    as `scalar_block_layout`.
    """
    _native.validate(*read(module, "the module"), options)


def pack(
    inputs: Inputs,
    *,
    as_archive: bool = False,
    embed_spirv: Names = (),
    prepare: bool = False,
    **options: Unpack[Options],
) -> bytes:
    """Gathers modules and DXIL libraries into a `.spvlib`, as `spvld pack` does.

    With `as_archive`, a link takes each module only when it needs it. The library also holds the
    code optimised for each environment of `embed_spirv`, and with `prepare` the whole program with
    only its constants left to do. The options are those that `spvld pack --prepare` takes.
    """
    targets = [embed_spirv] if isinstance(embed_spirv, str) else list(embed_spirv)
    if as_archive and (targets or prepare):
        raise ValueError("`as_archive` cannot be used with `embed_spirv` or `prepare`")
    if options and not prepare:
        raise TypeError(f"`{next(iter(options))}` is taken only with prepare=True")
    preparing = options if prepare else None
    library, warnings = _native.pack(open_all(inputs), as_archive, targets, preparing)
    warn(warnings)
    return library
