"""The command that came with the package."""

from functools import cache
from pathlib import Path


@cache
def find_command() -> Path:
    """It is looked up in the package's record, since its folder need not be on PATH."""
    # Importing this takes longer than most links.
    from importlib import metadata

    listed = (Path(file.locate()) for file in metadata.files("spvld") or [])
    # `pip install --target` moves the command beside the package, and keeps the old record.
    beside = Path(__file__).parents[1].glob("bin/spvld*")
    for path in [*listed, *beside]:
        if path.name in ("spvld", "spvld.exe") and path.is_file():
            return path
    raise FileNotFoundError("this installation of spvld lacks the command")
