import array
import enum
import os
import textwrap
import types

import numpy
import pytest
from conftest import ROOT

import spvld

TYPES = {
    None: "bool",
    "N": "int",
    "NAME=VALUE": "Constants | Names",
    "NAME=SET:BINDING": "Mapping[str, tuple[int, int]] | Names",
    "OLD=NEW": "Mapping[str, str] | Names",
}

HEAD = """\
# Generated from the library's table. To renew it: SPVLD_BLESS=1 scripts/test-python -k current

from collections.abc import Mapping
from typing import TypedDict

from ._values import Constants, Names


class Options(TypedDict, total=False):
    \"""The keyword arguments of `link`, `split` and `prepare`, which are the command's flags.

    A value of the form `KEY=VALUE` can be a dict. An argument that is `None` is not given.

"""


def test_the_list_of_options_is_current():
    table = spvld._native.option_table() + [("optimize", None, False, "The same as `optimise`.")]
    descriptions, fields = "", ""
    for name, form, is_list, description in table:
        line = f"{name}{f' ({form})' if form else ''}: {description}"
        descriptions += textwrap.fill(line, 100, initial_indent=" " * 4, subsequent_indent=" " * 8)
        descriptions += "\n"
        fields += f"    {name}: {TYPES.get(form, 'Names' if is_list else 'str')} | None\n"
    text, file = f'{HEAD}{descriptions}    """\n\n{fields}', ROOT / "python/spvld/_options.py"
    if os.environ.get("SPVLD_BLESS"):
        file.write_text(text)
    assert file.read_text() == text


def test_each_kind_of_option_gives_the_bytes_of_its_flag(command, hello, uber):
    assert spvld.link(hello, optimise=False, target_env=None) == command(*hello, "-o-")
    assert spvld.link(hello, optimize=True) == command(*hello, "-O", "-o-") != spvld.link(hello)
    flags = "--rename-entry main=b --bind data=1:4 --export scale --threads 2"
    module = spvld.link(
        hello, rename_entry={"main": "b"}, bind={"data": (1, 4)}, export=["scale"], threads=2
    )
    assert module == command(*hello, *flags.split(), "-o-")
    assert module == spvld.link(hello, rename_entry="main=b", bind=["data=1:4"], export="scale")
    module = spvld.link(uber, optimise=True, spec={"SHADOWS": True, 1: 3}, target_env="vulkan1.3")
    flags = "-O --spec SHADOWS=true --spec 1=3 --target-env vulkan1.3"
    assert module == command(uber, *flags.split(), "-o-")


def test_a_value_may_be_any_kind_of_number(uber):
    three = enum.IntEnum("Lights", {"MANY": 3}).MANY
    expected = spvld.link(uber, spec={"SHADOWS": "true", "LIGHTS": "3"})
    for on, lights in [
        (1, three),
        (numpy.True_, numpy.int16(3)),
        (b"\1", array.array("I", [3]).tobytes()),
    ]:
        assert spvld.link(uber, spec={"SHADOWS": on, numpy.uint32(1): lights}) == expected
    assert spvld.link(uber, spec=types.MappingProxyType({0: True, 1: 3})) == expected
    with pytest.raises(spvld.Error, match="`3.5` is no value"):
        spvld.link(uber, spec={"LIGHTS": 3.5})


@pytest.mark.parametrize("value", [1.5, 0.1, -0.0, 2, 1e-40, 3e38, numpy.float32(0.3), -numpy.inf])
def test_a_float_keeps_its_bits(value):
    text = """OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450
        OpDecorate %gain SpecId 3  OpDecorate %v LinkageAttributes "v" Export
        %float = OpTypeFloat 32  %gain = OpSpecConstant %float 1
        %pointer = OpTypePointer Private %float  %v = OpVariable %pointer Private %gain"""
    prepared = spvld.prepare(spvld.assemble(text), create_library=True)
    assert prepared.specialise({3: value}) == prepared.specialise(
        {3: numpy.float32(value).tobytes()}
    )


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"turbo": True}, TypeError, "`turbo`; see spvld.Options"),
        ({"imports": ["a"]}, TypeError, "did you mean `import_`"),
        ({"optimise": "false"}, TypeError, "`optimise` takes True or False"),
        ({"spec": 3}, TypeError, "`spec` takes a dict"),
        ({"spec": {"A": None}}, TypeError, "`spec` takes a number or a string"),
        ({"spec": {"A": b"123"}}, TypeError, "1, 2, 4 or 8 bytes"),
        ({"entry": [1]}, TypeError, "`entry` takes names"),
        ({"rename_entry": {"main": "a=b"}}, ValueError, "cannot have a `=`"),
        ({"bind": {"data": 1}}, ValueError, "`bind`: it takes NAME=SET:BINDING"),
        ({"target_env": "metal"}, ValueError, "`target_env`.*metal"),
    ],
)
def test_a_wrong_argument_is_named(hello, options, error, words):
    with pytest.raises(error, match=words):
        spvld.link(hello, **options)
