import array
import json
import mmap
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
from conftest import tool

import spvld


def test_an_input_is_a_path_bytes_or_a_buffer(command, hello, tmp_path):
    expected = command(*hello, "-o-")
    main = spvld.assemble(hello[0].read_text())
    (tmp_path / "main.spv").write_bytes(main)
    with open(tmp_path / "main.spv") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    words = numpy.frombuffer(main, numpy.uint32)
    buffers = [bytearray(main), array.array("I", main), words, words.byteswap(), mapped]
    buffers += [words.repeat(2)[::2], memoryview(b"\0" + main)[1:]]
    for source in [str(hello[0]), hello[0].read_bytes(), main, spvld.Input(main), *buffers]:
        assert bytes(spvld.link(iter([source, hello[1]]))) == expected
        assert spvld.link(source, relocatable=True) == spvld.link([main], relocatable=True)


def test_a_buffer_that_changes_later_changes_nothing(hello):
    buffer = bytearray(hello[0].read_bytes())
    opened = spvld.Input(buffer)
    buffer[:] = bytes(len(buffer))
    assert spvld.link([opened, hello[1]], target_env="vulkan1.2") == spvld.link(hello)


def test_assembly_takes_the_version_of_each_link(hello):
    scale = spvld.Input(hello[1].read_bytes().replace(b"; Version: 1.3", b""))
    links = [spvld.link(scale, relocatable=True, target_env=env) for env in ("vulkan1.0", None)]
    assert [module.reflection["version"] for module in links] == ["1.0", "1.6"]


def test_what_is_no_input_is_named(hello):
    with pytest.raises(spvld.Error, match=r"inputs\[0\]: .*empty\ninputs\[2\]: this is GLSL"):
        spvld.link([b"", hello[0], b"#version 450\n"])
    with pytest.raises(TypeError, match=r"inputs\[1\] must be a path, bytes or a buffer, not int"):
        spvld.link([hello[0], 3])
    with pytest.raises(ValueError, match="give assembly as bytes"):
        spvld.link(hello[0].read_text())
    with pytest.raises(ValueError, match="no inputs"):
        spvld.link([])
    with pytest.raises(FileNotFoundError):
        spvld.link("absent.spv")


def test_an_error_has_diagnostics_whose_help_names_arguments(hello):
    with pytest.raises(spvld.Error, match="undefined symbol `scale`") as caught:
        spvld.link(spvld.Input(hello[0], name="main\x1b[0m"))
    [problem] = pickle.loads(pickle.dumps(caught.value)).diagnostics
    assert (problem.code, problem.symbol) == ("undefined-symbol", "scale")
    assert problem.files == ("main\x1b[0m",) and "\x1b" not in str(caught.value)
    assert "allow_partial_linkage=True" in problem.help and "--" not in str(caught.value)


def test_warnings_name_the_callers_line_and_stay_with_the_result(hello):
    with pytest.warns(spvld.SpvldWarning, match="create_library=True") as caught:
        module = spvld.link(hello[1])
    assert [one.filename for one in caught] == [__file__]
    assert module.warnings == (caught[0].message.diagnostic,)
    assert spvld.link(hello[1], no_warn=module.warnings[0].warning).warnings == ()
    with pytest.raises(spvld.Error, match="no-entry-point"):
        spvld.link(hello[1], fatal_warnings=True)


def test_a_variant_issues_only_its_own_warnings(hello):
    with pytest.warns(spvld.SpvldWarning, match="no-entry-point"):
        prepared = spvld.prepare(hello[1])
    assert prepared.specialise().warnings == prepared.warnings
    with pytest.warns(spvld.SpvldWarning, match="unknown-spec") as caught:
        prepared.specialise({99: 1})
    assert [one.filename for one in caught] == [__file__]


def test_a_module_has_the_reflection_of_the_command(command, hello, tmp_path):
    module = spvld.link(hello, time=True)
    expected = json.loads(command(*hello, "--reflect", "-"))
    expected["entry_points"][0]["file"] = None
    assert module.reflection == expected
    assert module.phases[0][0] == "select"
    assert type(pickle.loads(pickle.dumps(module))) is type(bytes(module)) is bytes
    subprocess.run([tool("khronos/bin/spirv-val"), "-"], input=module, check=True)


def test_threads_get_the_variants_of_single_links(uber):
    prepared = spvld.prepare(uber, optimise=True)
    assert prepared.constants[0] == {"id": 0, "name": "SHADOWS", "type": "bool", "default": "true"}
    specs = [{"SHADOWS": bool(n % 2), "LIGHTS": n} for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        variants = list(pool.map(prepared.specialize, specs))
    assert variants == [spvld.link(uber, optimise=True, spec=spec) for spec in specs]
    assert [variant.affecting_constants for variant in variants[:2]] == [[0], [0, 1]]
    assert [one["name"] for one in prepared.specialise({0: 1}).reflection["constants"]] == [
        "LIGHTS"
    ]


def test_a_pipeline_is_split_as_by_the_command(command, stages, tmp_path):
    options = {"pipeline": True, "assign_bindings": True, "optimise": True}
    flags = "--pipeline --assign-bindings -O --spec BONES=5 --split out --reflect -"
    reflection = json.loads(command(*stages, *flags.split()))
    files = [entry.pop("file") for entry in reflection["entry_points"]]
    prepared = spvld.prepare(stages, **options)
    for modules in spvld.split(stages, spec={"BONES": 5}, **options), prepared.split({"BONES": 5}):
        assert list(modules) == [(tmp_path / "out" / file).read_bytes() for file in files]
        assert [entry.pop("file") for entry in modules.reflection["entry_points"]] == [None, None]
        assert modules.reflection == reflection
        assert modules[1].reflection["entry_points"][0]["stage"] == "Fragment"


@pytest.mark.parametrize("call", ["link", "prepare", "specialise", "bundle"])
def test_a_call_releases_the_gil(call, uber):
    """Python never switches threads here, so the other one runs only if a call lets it."""
    opened, prepared, module = spvld.Input(uber), spvld.prepare(uber), spvld.link(uber)
    work = {
        "link": lambda: spvld.link(opened),
        "prepare": lambda: spvld.prepare(opened),
        "specialise": prepared.specialise,
        "bundle": lambda: spvld.bundle({"a": module}, threads=1),
    }[call]
    go, ran, interval = threading.Event(), [], sys.getswitchinterval()
    other = threading.Thread(target=lambda: go.wait() and ran.append(True))
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(work() and ran for _ in range(5000))
    finally:
        sys.setswitchinterval(interval)
        other.join()
