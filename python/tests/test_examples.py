import os
import platform
import re
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT, tool


def run(script, *arguments, **environment):
    """A driver runs in a process of its own, which finds no other."""
    command = [sys.executable, ROOT / "examples/python" / script, *arguments]
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    return subprocess.check_output(command, env=environment, text=True, timeout=180)


def test_a_linked_kernel_runs_with_pyopencl_on_pocl(tmp_path):
    pocl = tool("pocl/etc/OpenCL/vendors").parents[2]
    if not shutil.which("clang-22"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs clang-22")
    printed = run(
        "kernel.py",
        CLANG="clang-22",
        OCL_ICD_VENDORS=pocl / "etc/OpenCL/vendors",
        PATH=f"{os.environ['PATH']}{os.pathsep}{pocl / 'bin'}",
        XDG_CACHE_HOME=tmp_path,
    )
    assert printed == "run(global data, value offset)\n[100, 103, 106, 109]\n"


def test_a_specialised_shader_runs_with_wgpu_on_lavapipe():
    driver = tool(f"khronos/share/vulkan/icd.d/lvp_icd.{platform.machine()}.json")
    printed = run(
        "shader.py",
        PATH=f"{tool('khronos/bin/glslang').parent}{os.pathsep}{os.environ['PATH']}",
        VK_DRIVER_FILES=driver,
        VK_ICD_FILENAMES=driver,
        WGPU_BACKEND_TYPE="Vulkan",
    )
    assert printed == "2: [1, 2, 4, 8, 16, 32]\n3: [1, 3, 9, 27, 81, 243]\n"


def test_the_manual_runs(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples/hello", tmp_path, dirs_exist_ok=True)
    shutil.copy(ROOT / "crates/spvld/doc/uber.spvasm", tmp_path / "uber.spv")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    subprocess.run([sys.executable, "-W", "error", "-c", "".join(blocks)], check=True)
    assert (tmp_path / "shaders.spvbundle").exists()
