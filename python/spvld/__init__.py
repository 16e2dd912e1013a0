"""Links, optimises and bundles SPIR-V.

    module = spvld.link(["main.spv", "lighting.spvlib"], optimise=True, spec={"SHADOWS": False})
    Path("out.spv").write_bytes(module)

A failure raises `Error`, and warnings go through `warnings`. Long calls release the GIL, and any
number of threads may share any object. The package also brings the command `spvld`.
"""

from ._bundles import Bundle, bundle
from ._diagnostics import Diagnostic, Error, SpvldWarning
from ._files import assemble, disassemble, pack, validate
from ._hlsl import compile_hlsl
from ._inputs import Input
from ._linking import Module, Modules, Prepared, link, prepare, split
from ._native import VERSION as _VERSION
from ._options import Options

__version__ = _VERSION
__all__ = [
    "Bundle",
    "Diagnostic",
    "Error",
    "Input",
    "Module",
    "Modules",
    "Options",
    "Prepared",
    "SpvldWarning",
    "assemble",
    "bundle",
    "compile_hlsl",
    "disassemble",
    "link",
    "pack",
    "prepare",
    "split",
    "validate",
]

# Tracebacks and `help` then show the names that users write.
for _name in __all__:
    globals()[_name].__module__ = __name__
