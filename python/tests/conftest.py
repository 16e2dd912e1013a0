import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def tool(path):
    """A file that scripts/install-tools provides. Without it, the test is left out."""
    found = Path(os.environ.get("SPVLD_TOOLS", "/nonexistent")) / path
    if not found.exists():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {path}")
    return found


@pytest.fixture
def hello():
    return [ROOT / "examples/hello/main.spvasm", ROOT / "examples/hello/scale.spvasm"]


@pytest.fixture
def uber():
    return ROOT / "crates/spvld/doc/uber.spvasm"


@pytest.fixture
def command(tmp_path):
    """Runs the command that came with the package in `tmp_path`, and gives what it printed."""

    def run(*arguments):
        program = Path(sys.executable).with_name("spvld")
        return subprocess.check_output([program, *arguments], cwd=tmp_path)

    return run


@pytest.fixture
def stages(tmp_path):
    """A vertex and a fragment shader, with the constant BONES."""
    for stage in ("vert", "frag"):
        source = ROOT / f"tests/fixtures/c/reflected.{stage}"
        subprocess.check_output([tool("khronos/bin/glslang"), "-V", source], cwd=tmp_path)
    return [tmp_path / "vert.spv", tmp_path / "frag.spv"]
