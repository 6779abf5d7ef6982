#!/usr/bin/env python3
"""measure.py BINARY [RUNS]: applications with and without worker threads, by the clock. It needs two idle cores."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
LOADS = {"heavy": (100_000, 20_000), "medium": (500_000, 2_000), "light": (5_000_000, 1)}


def cost(app: Path, *words: str) -> tuple[float, float, int]:
    """Seconds by the clock, CPU seconds, and a hash of the result."""
    start = time.perf_counter()
    child = subprocess.Popen(["node", str(app), "-d", str(app.parent), *words])
    _, status, usage = os.wait4(child.pid, 0)
    elapsed = time.perf_counter() - start
    if status:
        sys.exit(f"failed: {app.name} {' '.join(words)}")
    return elapsed, usage.ru_utime + usage.ru_stime, hash((app.parent / "out.csv").read_bytes())


def measure(binary: str, runs: int = 3) -> None:
    with tempfile.TemporaryDirectory() as work:
        subprocess.run([binary, "build", str(HERE), "-o", work], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        for name in ("Region", "Branches"):
            app = next(Path(work).rglob(f"{name}.mjs"))
            for load, (tuples, rounds) in LOADS.items():
                values = (f"tuples={tuples}", f"rounds={rounds}")
                pairs = [(cost(app, "--threads", "off", *values), cost(app, *values)) for _ in range(runs)]
                if any(off[2] != on[2] for off, on in pairs):
                    sys.exit(f"{name}, {load}: the result differs with threads")
                speed, cpu = (statistics.median(off[i] / on[i] for off, on in pairs) for i in (0, 1))
                print(f"{name:9} {load:7} {pairs[0][0][0]:5.2f} s on one thread; {speed:4.2f}x as fast, for {1 / cpu:4.2f}x the CPU time", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    measure(sys.argv[1], *map(int, sys.argv[2:]))
