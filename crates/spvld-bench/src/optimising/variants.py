"""Times `Prepared.specialise` on the folder of `--pbr`, and writes each variant as N.ours.

It prints three times for making each variant once, in seconds: the CPU time, and the wall time on
one thread and on two.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import spvld

REPEATS = 20
ROUNDS = 9


def main(folder: Path) -> None:
    prepared = spvld.prepare(folder / "uber.spv", optimise=True)
    variants = []
    while (file := folder / f"{len(variants)}.specs").exists():
        pairs = (word.split("=") for word in file.read_text().split())
        variants.append({int(key): json.loads(value) for key, value in pairs})
    for number, spec in enumerate(variants):
        Path(f"{number}.ours").write_bytes(prepared.specialise(spec))

    def work(repeats: int) -> None:
        for spec in variants * repeats:
            prepared.specialise(spec)

    def measure(clock: Callable[[], float], threads: int) -> float:
        start = clock()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(work, [REPEATS // threads] * threads))
        return (clock() - start) / REPEATS

    sides = [(time.process_time, 1), (time.perf_counter, 1), (time.perf_counter, 2)]
    rounds = [[measure(*side) for side in sides] for _ in range(ROUNDS)]
    print(*map(statistics.median, zip(*rounds, strict=True)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
