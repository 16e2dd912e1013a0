"""Builds as maturin does, and adds the `spvld` command to the wheel.

maturin builds either a module or a program. This builds the program first, and gives it to maturin
as one of the wheel's scripts, so that the command starts without Python.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin

Settings = Mapping[str, Any] | None


def _build_command(settings: Settings) -> Path:
    """Builds the command for the profile and the target that maturin is given."""
    if not shutil.which("cargo"):
        sys.exit("error: building spvld needs Rust; install it from https://rustup.rs")
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--target")
    given, _ = parser.parse_known_args(maturin.get_maturin_pep517_args(settings))
    cargo = ["cargo", "build", "--locked", "--package", "spvld-cli", "--profile", given.profile]
    cargo += ["--message-format", "json-render-diagnostics"]
    cargo += ["--target", given.target] if given.target else []
    printed = subprocess.run(cargo, stdout=subprocess.PIPE, check=True).stdout
    programs = (json.loads(line).get("executable") for line in printed.splitlines())
    return Path(next(program for program in programs if program))


@contextmanager
def _wheel_data(*scripts: Path) -> Iterator[None]:
    """The folder exists only during a build, so that no wheel gets an earlier build's command."""
    data = Path(maturin.get_config()["data"])
    shutil.rmtree(data, ignore_errors=True)
    (data / "scripts").mkdir(parents=True)
    try:
        for script in scripts:
            shutil.copy(script, data / "scripts")
        yield
    finally:
        shutil.rmtree(data)


def _with_command(build: Callable[[str, Settings, str | None], str]) -> Callable[..., str]:
    def hook(
        wheel_directory: str,
        config_settings: Settings = None,
        metadata_directory: str | None = None,
    ) -> str:
        with _wheel_data(_build_command(config_settings)):
            return build(wheel_directory, config_settings, metadata_directory)

    return hook


build_wheel = _with_command(maturin.build_wheel)
build_editable = _with_command(maturin.build_editable)


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    with _wheel_data():
        return maturin.build_sdist(sdist_directory, config_settings)


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: Settings = None
) -> str:
    with _wheel_data():
        return maturin.prepare_metadata_for_build_wheel(metadata_directory, config_settings)


prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel
