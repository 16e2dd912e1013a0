import subprocess
import sys

import numpy
import pytest
from conftest import tool

import spvld


def test_assembly_is_that_of_spirv_tools(hello):
    module = spvld.assemble(hello[0].read_text())
    text = spvld.disassemble(module)
    assert spvld.disassemble(numpy.frombuffer(module, numpy.uint32).byteswap()) == text
    theirs = subprocess.check_output([tool("khronos/bin/spirv-dis"), "-"], input=module).decode()
    assert (
        text[text.index("OpCapability") :].split() == theirs[theirs.index("OpCapability") :].split()
    )
    assert spvld.assemble("OpNop", target_env="vulkan1.1")[4:8] == b"\0\3\1\0"
    with pytest.raises(spvld.Error, match="typo.spvasm:1:1"):
        spvld.assemble("OpNope", name="typo.spvasm")
    with pytest.raises(spvld.Error, match="no whole binary"):
        spvld.disassemble(module[:-1])


def test_validation_names_the_broken_rule(hello):
    spvld.validate(spvld.link(hello), target_env="vulkan1.2")
    spvld.validate(hello[1])
    with pytest.raises(spvld.Error, match="Linkage"):
        spvld.validate(hello[1], target_env="vulkan1.2")
    with pytest.raises(spvld.Error, match="rule:"):
        spvld.validate(hello[1], max_id_bound=3)
    with pytest.raises(spvld.Error) as caught:
        spvld.validate(hello[1].read_bytes().replace(b"OpIMul", b"OpFMul"))
    [problem] = caught.value.diagnostics
    assert problem.rule and any("OpFMul" in note for note in problem.notes)
    with pytest.raises(TypeError, match="`optimise` does not apply"):
        spvld.validate(hello[1], optimise=True)


def test_a_library_is_that_of_the_command(command, hello):
    main, scale = hello
    assert spvld.pack(hello, prepare=True) == command("pack", *hello, "--prepare", "-o-")
    moved = command("pack", *hello, "--prepare", "--bind", "data=1:2", "-o-")
    assert spvld.pack(hello, prepare=True, bind={"data": (1, 2)}) == moved
    with pytest.raises(TypeError, match="`no_gc` does not apply"):
        spvld.pack(hello, prepare=True, no_gc=True)
    assert spvld.pack(scale, as_archive=True) == command("pack", scale, "--as-archive", "-o-")
    library = spvld.pack([scale], embed_spirv="vulkan1.2")
    assert library == command("pack", scale, "--embed-spirv", "vulkan1.2", "-o-")
    assert spvld.link([main, library]) == spvld.link(hello)
    with pytest.warns(spvld.SpvldWarning, match="packed-duplicate"):
        spvld.pack([scale, scale])


def test_a_bundle_is_a_mapping_and_that_of_the_command(command, uber, tmp_path):
    prepared = spvld.prepare(uber, optimise=True)
    modules = {f"lights/{count}.spv": prepared.specialise({1: count}) for count in (3, 1, 2)}
    (tmp_path / "all").write_bytes(spvld.bundle(modules))
    command("bundle", "all", "--extract", "out")
    assert command("bundle", "out", "-o-") == (tmp_path / "all").read_bytes()
    bundle = spvld.Bundle(tmp_path / "all")
    assert bundle == modules and list(bundle) == sorted(modules)
    assert "lights/1.spv" in bundle and bundle.get("lights") is None
    files = {name: tmp_path / "out" / name for name in bundle}
    assert spvld.bundle(files, threads=1) == spvld.bundle(bundle) == spvld.bundle(modules)


def test_a_bad_bundle_is_an_error(uber):
    module = spvld.link(uber)
    for name, source, words in [("../a", module, "cannot name"), ("a", uber, "not a binary")]:
        with pytest.raises(spvld.Error, match=words):
            spvld.bundle({name: source})
    data = spvld.bundle({"a": module})
    with pytest.raises(spvld.Error, match="cut short"):
        spvld.Bundle(data[:-1])
    with pytest.raises(spvld.Error, match="damaged"):
        spvld.Bundle(data[:-1] + bytes([data[-1] ^ 1]))["a"]


def test_the_command_runs_as_a_module_too(command):
    assert command("--version").decode().split() == ["spvld", spvld.__version__]
    refused = subprocess.run(
        [sys.executable, "-m", "spvld", "--turbo"], capture_output=True, check=False
    )
    assert refused.returncode == 2 and b"--turbo" in refused.stderr
