"""How things are timed, and where the programs under test are."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from workloads import Json

ROOT = Path(__file__).resolve().parent.parent
RELEASE = ROOT / "target/release"

# Runs something once, and returns the milliseconds that it took.
Timing = Callable[[], float]
Table = Iterator[list[str]]


def encode(value: Json) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def timed(work: Callable[[], object], repeats: int = 6) -> Timing:
    def once() -> float:
        start = time.perf_counter()
        work()
        return (time.perf_counter() - start) * 1e3

    return lambda: min(once() for _ in range(repeats))


def best_of(*timings: Timing, rounds: int = 5) -> list[float]:
    """Takes turns, so that a busy spell of the machine slows all alike."""
    turns = [[timing() for timing in timings] for _ in range(rounds)]
    return [min(times) for times in zip(*turns, strict=True)]


@contextmanager
def on_cpus(count: int) -> Iterator[None]:
    """Holds this process, and those that it starts, to that many of the machine's CPUs."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, range(os.cpu_count() or 1))
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def compiled(name: str) -> Path:
    """One of the C++ programs in this folder."""
    source, program = ROOT / f"benches/{name}.cpp", ROOT / f"target/{name}"
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        flags = ["-std=c++17", "-O3", "-DNDEBUG", "-frounding-math", "-DCGAL_USE_GMPXX"]
        subprocess.run(["g++", *flags, source, "-o", program, "-lsimdjson", "-lgmpxx", "-lmpfr", "-lgmp"], check=True)
    return program
