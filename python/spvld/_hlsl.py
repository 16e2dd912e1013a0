"""HLSL to SPIR-V.

DXC can crash on a source, and one process can make only one call at a time. So its front end runs
in the child process that the command uses too, which `spvld-cli/src/tools/dxc.rs` describes.
"""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._command import find_command
from ._diagnostics import Diagnostic, Error, warn
from ._inputs import Input, Source, open_all, read
from ._linking import Module, as_module
from ._options import Options

if TYPE_CHECKING:
    from typing_extensions import Unpack

    PathName = str | os.PathLike[str]


@dataclass
class _FrontEnd:
    """Calls of DXC, with what the last one has said."""

    folder: Path
    library: PathName | None
    warnings_are_fatal: bool
    warnings: tuple[Diagnostic, ...] = ()
    included: tuple[str, ...] = ()

    def __call__(self, source: str, arguments: list[str]) -> bytes:
        child: list[PathName] = [find_command(), "--internal-dxc", self.folder]
        child += [self.library] if self.library else []
        request = json.dumps({"FrontEnd": {"source": source, "arguments": arguments}})
        ended = subprocess.run(child, input=request.encode(), capture_output=True, check=False)
        if ended.returncode != 0:
            message = f"DXC crashed (status {ended.returncode}) when asked to compile {source}"
            raise Error((_quoting(message, ended.stderr.decode(errors="replace"), source),))
        answer = json.loads((self.folder / "answer").read_bytes())
        if "Err" in answer:
            raise Error((_quoting(f"cannot compile {source} with DXC", answer["Err"], source),))
        said, included = answer["Ok"]
        warning = _quoting("DXC says", said, source)
        if warning.notes and self.warnings_are_fatal:
            raise Error((warning,))
        self.warnings = (replace(warning, severity="warning"),) if warning.notes else ()
        self.included = tuple(included)
        return (self.folder / "output").read_bytes()


def _quoting(message: str, said: str, source: str) -> Diagnostic:
    lines = tuple(line for line in said.splitlines() if line.strip())
    return Diagnostic("dxc", message, notes=lines, files=(source,))


def compile_hlsl(
    source: Source,
    profile: str,
    entry_point: str = "main",
    *,
    defines: Mapping[str, str | float] | None = None,
    include_dirs: Iterable[PathName] = (),
    arguments: Iterable[str] = (),
    libraries: Iterable[Source | Input] = (),
    dxc: PathName | None = None,
    **options: Unpack[Options],
) -> Module:
    """Compiles HLSL for a profile such as "cs_6_0", with the same bytes as `spvld hlsl`.

    `source` is a path, or the text as bytes. `arguments` are more of DXC's flags, such as "-Zi". The
    result is linked with `libraries`, under the options. `dxc` is the path of libdxcompiler, which is
    otherwise taken from SPVLD_DXC or the system's search path.
    """
    lists = {"include_dirs": include_dirs, "arguments": arguments, "libraries": libraries}
    for name, given in lists.items():
        if isinstance(given, str | bytes):
            raise TypeError(f"`{name}` takes a list")
    words = ["-T", profile, "-E", entry_point, *arguments]
    for name, value in (defines or {}).items():
        # The preprocessor would take `True` for an undefined name, which is 0.
        words += ["-D", f"{name}={int(value) if isinstance(value, bool) else value}"]
    for include in include_dirs:
        words += ["-I", os.fspath(include)]
    text = read(source, "the source")[1]
    libraries = list(libraries)
    opened = open_all(libraries) if libraries else []

    with tempfile.TemporaryDirectory() as folder:
        if not isinstance(source, str | os.PathLike):
            source = Path(folder, "source.hlsl")
            source.write_bytes(text)
        path = os.fspath(source)
        words.append(f"./{path}" if path.startswith("-") else path)
        front_end = _FrontEnd(Path(folder), dxc, bool(options.get("fatal_warnings")))
        module = as_module(_native.compile_hlsl(words, opened, options, front_end))
    module.warnings = front_end.warnings + module.warnings
    module.included = front_end.included
    warn(module.warnings)
    return module
