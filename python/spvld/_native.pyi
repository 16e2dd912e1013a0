from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, final

from ._diagnostics import Diagnostic

__all__ = [
    "VERSION",
    "Bundle",
    "Details",
    "Input",
    "Prepared",
    "assemble",
    "compile_hlsl",
    "disassemble",
    "link",
    "option_table",
    "pack",
    "prepare",
    "reflect",
    "split",
    "validate",
    "write_bundle",
]

_Warnings: TypeAlias = tuple[Diagnostic, ...]
_Output: TypeAlias = tuple[bytes, _Warnings, Details]

VERSION: str

@final
class Input:
    def __new__(cls, name: str, data: bytes) -> Input: ...

@final
class Details:
    @property
    def affecting_constants(self) -> list[int]: ...
    @property
    def phases(self) -> list[tuple[str, float]]: ...

@final
class Prepared:
    def constants(self) -> list[str]: ...
    def warnings(self) -> _Warnings: ...
    def specialise(self, spec: Mapping[Any, object]) -> _Output: ...
    def split(self, spec: Mapping[Any, object]) -> list[_Output]: ...

@final
class Bundle:
    def __new__(cls, name: str, data: bytes) -> Bundle: ...
    def names(self) -> list[str]: ...
    def decode(self, position: int) -> bytes: ...

def option_table() -> list[tuple[str, str | None, bool, str]]: ...
def link(inputs: Sequence[Input], options: Mapping[str, object]) -> _Output: ...
def split(inputs: Sequence[Input], options: Mapping[str, object]) -> list[_Output]: ...
def prepare(inputs: Sequence[Input], options: Mapping[str, object]) -> Prepared: ...
def compile_hlsl(
    words: Sequence[str],
    libraries: Sequence[Input],
    options: Mapping[str, object],
    run_dxc: Callable[[str, list[str]], bytes],
) -> _Output: ...
def reflect(modules: Sequence[Details]) -> str: ...
def assemble(name: str, text: str, target: str | None) -> bytes: ...
def disassemble(name: str, module: bytes) -> str: ...
def validate(name: str, data: bytes, options: Mapping[str, object]) -> None: ...
def pack(
    inputs: Sequence[Input],
    as_archive: bool,
    embed_spirv: Sequence[str],
    prepare: Mapping[str, object] | None,
) -> tuple[bytes, _Warnings]: ...
def write_bundle(modules: Sequence[tuple[str, bytes]], threads: int) -> bytes: ...
