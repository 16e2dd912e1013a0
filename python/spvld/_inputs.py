"""What a function takes as its input: a path, bytes or a buffer."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from . import _native
from ._diagnostics import Diagnostic, Error

if TYPE_CHECKING:
    from typing_extensions import Buffer

Source: TypeAlias = "str | os.PathLike[str] | Buffer"
Inputs: TypeAlias = "Source | Input | Iterable[Source | Input]"


def read(source: Source, name: str) -> tuple[str, bytes]:
    """The name for messages, which is the path or else `name`, and the bytes."""
    if isinstance(source, bytes):
        return name, source
    if isinstance(source, str) and "\n" in source:
        raise ValueError(f"{name} is a str, which is taken as a path; give assembly as bytes")
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            return os.fsencode(source).decode(errors="replace"), file.read()
    try:
        return name, memoryview(source).tobytes()
    except TypeError:
        kind = type(source).__name__
        raise TypeError(f"{name} must be a path, bytes or a buffer, not {kind}") from None


class Input:
    """A module, assembly, `.spvlib`, archive or Slang module, opened once for many links.

    `name` is for messages, and for the `FILE:NAME` of some options. It defaults to the path.
    """

    def __init__(self, source: Source, name: str | None = None) -> None:
        default, data = read(source, "the input")
        self.name = name or default
        self._opened = _native.Input(self.name, data)

    def __repr__(self) -> str:
        return f"<spvld.Input {self.name!r}>"


def _is_one(inputs: Inputs) -> bool:
    """Whether this is one input, although a buffer and a string can be iterated too."""
    if isinstance(inputs, str) or not isinstance(inputs, Iterable):
        return True
    try:
        with memoryview(inputs):  # type: ignore[arg-type]
            return True
    except TypeError:
        return False


def open_all(inputs: Inputs) -> list[_native.Input]:
    """Opens one input or several. One `Error` has the problems of all."""
    sources: Iterable[Source | Input] = [inputs] if _is_one(inputs) else inputs  # type: ignore[list-item, assignment]
    opened: list[_native.Input] = []
    problems: list[Diagnostic] = []
    for position, source in enumerate(sources):
        try:
            if isinstance(source, Input):
                opened.append(source._opened)
            else:
                opened.append(_native.Input(*read(source, f"inputs[{position}]")))
        except Error as error:
            problems += error.diagnostics
    if problems:
        raise Error(tuple(problems))
    if not opened:
        raise ValueError("there are no inputs")
    return opened
