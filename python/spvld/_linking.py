"""Links, splits and variants."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native
from ._diagnostics import Diagnostic, warn
from ._inputs import Inputs, open_all
from ._options import Options
from ._values import Constants

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Module(bytes):
    """A linked module. It is the module's bytes, and it is copied and pickled as plain bytes."""

    warnings: tuple[Diagnostic, ...] = ()
    """The warnings of its link, which have gone through `warnings` too."""
    included: tuple[str, ...] = ()
    """From `compile_hlsl`, the files that `#include` has read."""
    _details: _native.Details

    @cached_property
    def reflection(self) -> dict[str, Any]:
        """Its entry points, bindings, blocks and open constants, as `--reflect` writes them."""
        return _reflect([self])

    @property
    def affecting_constants(self) -> list[int]:
        """The ids of the constants that made a difference. Key a cache on their values."""
        return self._details.affecting_constants

    @property
    def phases(self) -> list[tuple[str, float]]:
        """With `time=True`, the name and the seconds of each phase."""
        return self._details.phases

    def __repr__(self) -> str:
        return f"<spvld.Module of {len(self)} bytes>"

    __str__ = __repr__

    def __reduce__(self) -> tuple[type[bytes], tuple[bytes]]:
        return bytes, (bytes(self),)


class Modules(tuple[Module, ...]):
    """A module for each entry point. Those of a pipeline are in the order in which they run."""

    @cached_property
    def reflection(self) -> dict[str, Any]:
        """The reflection of them all, from which to make a pipeline's layout."""
        return _reflect(self)

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """The warnings of them all."""
        return tuple(warning for module in self for warning in module.warnings)


def _reflect(modules: Sequence[Module]) -> dict[str, Any]:
    return dict(json.loads(_native.reflect([module._details for module in modules])))


def as_module(output: _native._Output) -> Module:
    module = Module(output[0])
    _, module.warnings, module._details = output
    return module


def _modules(outputs: Iterable[_native._Output]) -> Modules:
    return Modules(map(as_module, outputs))


def link(inputs: Inputs, **options: Unpack[Options]) -> Module:
    """Links the inputs into one module, with the same bytes as the command.

    An input is a path, bytes, a buffer or an `Input`. `Options` lists the keyword arguments.
    """
    module = as_module(_native.link(open_all(inputs), options))
    warn(module.warnings)
    return module


def split(inputs: Inputs, **options: Unpack[Options]) -> Modules:
    """As `link`, but with one minimal module for each entry point."""
    modules = _modules(_native.split(open_all(inputs), options))
    warn(modules.warnings)
    return modules


class Prepared:
    """What `prepare` gives. Any number of threads can specialise it at once."""

    def __init__(self, program: _native.Prepared) -> None:
        self._program = program
        self.constants: list[dict[str, Any]] = [json.loads(one) for one in program.constants()]
        """The `id`, `name`, `type` and `default` of each constant that its code reaches."""
        self.warnings = program.warnings()
        """The warnings so far. Each variant has them too, but does not issue them again."""

    def specialise(self, spec: Constants | None = None) -> Module:
        """The module that `link` gives with these values, by the constants' names or ids."""
        # This is `as_module` written out, because each step here adds to every variant.
        code, warnings, details = self._program.specialise({} if spec is None else spec)
        module = Module(code)
        module._details = details
        if warnings:
            module.warnings = warnings
            warn(self._new(warnings))
        return module

    specialize = specialise

    def split(self, spec: Constants | None = None) -> Modules:
        """The modules that `split` gives with these values.

        Only the stages of a pipeline are prepared one by one, so any other program is linked anew.
        """
        modules = _modules(self._program.split({} if spec is None else spec))
        warn(self._new(modules.warnings))
        return modules

    def _new(self, warnings: Iterable[Diagnostic]) -> list[Diagnostic]:
        return [one for one in warnings if one not in self.warnings]


def prepare(inputs: Inputs, **options: Unpack[Options]) -> Prepared:
    """Does all of `link` that does not depend on the specialization constants' values."""
    prepared = Prepared(_native.prepare(open_all(inputs), options))
    warn(prepared.warnings)
    return prepared
