import subprocess

import pytest
from conftest import tool

import spvld

SHADER = b"""#include "factor.hlsli"
RWStructuredBuffer<uint> data : register(u1);
[[vk::constant_id(0)]] const uint OFFSET = 1;
[numthreads(1, 1, 1)] void run() {
#if SCALED
    data[0] *= FACTOR;
#endif
    data[0] += OFFSET;
}"""

EMPTY = b"[numthreads(1, 1, 1)] void main() { %s }"


@pytest.fixture(autouse=True)
def dxc(monkeypatch):
    monkeypatch.setenv("SPVLD_DXC", str(tool("dxc/libdxcompiler.so")))


def test_hlsl_gives_the_bytes_of_the_command(command, tmp_path):
    (tmp_path / "a.hlsl").write_bytes(SHADER)
    (tmp_path / "factor.hlsli").write_text("#define FACTOR 3\n")
    flags = "-T cs_6_0 -E run -DSCALED=1 -fvk-u-shift 4 all --spec OFFSET=7 -Fo a.spv"
    command("hlsl", tmp_path / "a.hlsl", *flags.split())
    given = {"defines": {"SCALED": True}, "arguments": ["-fvk-u-shift", "4", "all"]}
    for source, folders in (tmp_path / "a.hlsl", []), (SHADER, [tmp_path]):
        module = spvld.compile_hlsl(
            source, "cs_6_0", "run", include_dirs=folders, spec={"OFFSET": 7}, **given
        )
        assert module == (tmp_path / "a.spv").read_bytes()
        assert [(tmp_path / "factor.hlsli").samefile(file) for file in module.included] == [True]
    assert module.reflection["bindings"][0]["binding"] == 5
    subprocess.run([tool("khronos/bin/spirv-val"), "-"], input=module, check=True)


def test_hlsl_links_with_a_library():
    library = spvld.compile_hlsl(b"export uint scale(uint x) { return 1234 * x; }", "lib_6_3")
    caller = b"""RWStructuredBuffer<uint> data;
        [noinline] uint scale(uint x) { return 0; }
        [numthreads(1, 1, 1)] void main() { data[0] = scale(data[0]); }"""
    module = spvld.compile_hlsl(caller, "cs_6_0", libraries=[library], import_="scale")
    assert "OpConstant %uint 1234" in spvld.disassemble(module)


def test_what_dxc_says_becomes_an_error_or_a_warning():
    with pytest.raises(spvld.Error, match=r"source.hlsl:1:\d+: error: .*absent") as caught:
        spvld.compile_hlsl(EMPTY % b"absent();", "cs_6_0")
    assert caught.value.diagnostics[0].code == "dxc"
    doubtful = EMPTY % b"float2 x = float3(1, 2, 3);"
    with pytest.warns(spvld.SpvldWarning, match="truncation"):
        spvld.compile_hlsl(doubtful, "cs_6_0")
    with pytest.raises(spvld.Error, match="truncation"):
        spvld.compile_hlsl(doubtful, "cs_6_0", fatal_warnings=True)
    with pytest.raises(spvld.Error, match="absent.so"):
        spvld.compile_hlsl(doubtful, "cs_6_0", dxc="absent.so")
    with pytest.raises(ValueError, match="no file or option such as `a.spv`"):
        spvld.compile_hlsl(doubtful, "cs_6_0", arguments=["-Fo", "a.spv"])
