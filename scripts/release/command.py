"""Records what the command accepts and what it answers."""

import hashlib
import json
import shlex
import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

Json = Any

# The values of these keys are wording or sizes. Only their types are promised.
ANY_OF_TYPE = {
    "message": "<string>",
    "notes": "<list>",
    "help": "<string or null>",
    "bytes": "<number>",
}


def flags(spvld: Path, samples: dict[str, str]) -> dict[str, list[str]]:
    """Each spelling of each flag by subcommand, with each of its choices or else a sample value."""
    script = subprocess.check_output([spvld, "completions", "fish"], text=True)
    found: dict[str, list[str]] = defaultdict(list)
    for line in script.split("\ncomplete ")[1:]:
        # Only fish can escape a quote inside quotes.
        words = shlex.split(line.replace("\\'", ""))
        options = list(zip(words, words[1:]))
        names = [f"-{name}" for option, name in options if option == "-s"]
        names += [f"--{name}" for option, name in options if option == "-l"]
        if not names or "--internal-serve" in names:
            continue
        subcommand = "".join(dict(options)["-n"].split()[1:2])
        listed = "" if "(" in dict(options).get("-a", "(") else dict(options)["-a"]
        choices = [choice.split("\\t")[0] for choice in listed.splitlines()]
        values = [f"={value}" for value in choices or [samples.get(names[-1], "1")]]
        found[subcommand] += [n + v for n in names for v in (values if "-r" in words else [""])]
    return found


def run(spvld: Path, inputs: Path, script: str) -> Json:
    """What a shell script does in a copy of `inputs`, with nothing but spvld on `PATH`."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(inputs, f"{scratch}/inputs"))
        before = set(folder.rglob("*"))
        shell, environment = ["/bin/sh", "-c", script], {"PATH": str(spvld.parent)}
        ended = subprocess.run(shell, cwd=folder, env=environment, capture_output=True)
        written = (path for path in set(folder.rglob("*")) - before if path.is_file())
        parts = {
            "stdout": json_lines(ended.stdout),
            "stderr": json_lines(ended.stderr),
            "writes": sorted(str(path.relative_to(folder)) for path in written),
        }
    return {"run": script, "exit": ended.returncode} | {k: v for k, v in parts.items() if v}


def json_lines(output: bytes) -> list[Json]:
    def promised(fields: dict[str, Json]) -> dict[str, Json]:
        return {key: ANY_OF_TYPE.get(key, value) for key, value in fields.items()}

    lines = (line for line in output.splitlines() if line.startswith(b'{"'))
    return [json.loads(line, object_hook=promised) for line in lines]


def part_digests(spvld: Path, library: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([spvld, "pack", library, "--extract", folder], check=True)
        return sorted(hashlib.sha256(p.read_bytes()).hexdigest() for p in Path(folder).iterdir())
