#!/usr/bin/env python3
"""measure.py BINARY [ROWS]: tuples through a small Python map, for each CPU second of Node and Python together."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(binary: str, rows: int = 1_000_000) -> None:
    with tempfile.TemporaryDirectory() as work:
        subprocess.run([binary, "build", HERE, "--python", "-o", work], check=True, capture_output=True)
        for name in ("FromPython", "FromSpl"):
            before = cpu_seconds()
            subprocess.run(["node", f"{work}/{name}.mjs", "-d", work, f"rows={rows}"], check=True)
            spent = cpu_seconds() - before
            totals = Path(work, "out.txt").read_text().split()
            if len(totals) != rows or int(totals[-1]) != rows * (rows - 1) // 2:
                sys.exit(f"{name}: wrong output")
            print(f"{name:10} {rows / spent:9,.0f} tuples per CPU second")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    measure(sys.argv[1], *map(int, sys.argv[2:]))
