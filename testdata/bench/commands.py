#!/usr/bin/env python3
"""commands.py BINARY: the commands of spl2js as whole processes, by the clock, on small and large inputs."""

import http.client
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from measure import ENVIRONMENT, HERE

ESTATE_PROJECTS = 400
STAGES = (
    '    stream<T> S{i} = Filter(S{h}) {{\n      param filter: n < {i} && s != "a";\n    }}\n',
    "    stream<T> S{i} = Functor(S{h}) {{\n      output S{i}: x = x * 1.5 + (float64)n;\n    }}\n",
    "    stream<T> S{i} = Custom(S{h}) {{\n      logic\n        state: mutable int32 count = 0;\n        onTuple S{h}: {{\n"
    "          count++;\n          if (count > 0) submit({{n = n, s = upper(s), x = x}}, S{i});\n        }}\n    }}\n",
)


class Cost(NamedTuple):
    seconds: float
    megabytes: int


def timed(runs: int, *command: object, fresh: Path | None = None) -> Cost:
    """The median time and the peak memory of a command, with the folder `fresh` removed before each run."""
    times = []
    for _ in range(runs):
        if fresh:
            shutil.rmtree(fresh, ignore_errors=True)
        start = time.perf_counter()
        child = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=ENVIRONMENT)
        _, status, usage = os.wait4(child.pid, 0)
        times.append(time.perf_counter() - start)
        if status:
            sys.exit(f"failed: {command}")
    return Cost(statistics.median(times), usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10))


def pipeline(operators: int) -> str:
    head = "type T = int32 n, rstring s, float64 x;\ncomposite Main {\n  graph\n    stream<T> S0 = Beacon() { param iterations: 3u; }\n"
    stages = "".join(STAGES[i % 3].format(i=i, h=i - 1) for i in range(1, operators))
    return f'{head}{stages}    () as Out = FileSink(S{operators - 1}) {{ param file: "out.csv"; }}\n}}\n'


def small(binary: Path, work: Path) -> None:
    node = timed(31, "node", "-e", 0).seconds
    print(f"node -e 0: {node * 1000:.0f} ms")
    etl, out = HERE / "etl/Main.spl", work / "small"
    for name, words in {
        "build": ("build", etl, "-o", out),
        "check": ("check", etl),
        "graph": ("graph", etl, "-o", work / "graph.html"),
        "a second run of an idle application": ("run", HERE / "idle/Main.spl"),
    }.items():
        seconds = timed(31, binary, *words, fresh=out).seconds
        print(f"{name}: {seconds * 1000:.0f} ms, {seconds / node:.2f}x that")


def growth(binary: Path, work: Path) -> None:
    previous = None
    for operators in (1000, 10_000, 100_000):
        source, out = work / f"chain{operators}/Main.spl", work / "large"
        source.parent.mkdir()
        source.write_text(pipeline(operators))
        cost = timed(3, binary, "build", source, "-o", out, fresh=out)
        ratios = f"; {cost.seconds / previous.seconds:.1f}x the time, {cost.megabytes / previous.megabytes:.1f}x the memory" if previous else ""
        print(f"build of {operators:,} operators: {cost.seconds:.2f} s, {cost.megabytes} MB{ratios}", flush=True)
        previous = cost


def estate(binary: Path, work: Path) -> None:
    """Converts copies of the conformance programs, each as a project of its own."""
    programs = [path.read_text() for path in sorted(HERE.parent.glob("conformance/*/*/Main.spl"))]
    lines = 0
    for i in range(ESTATE_PROJECTS):
        source = work / f"estate/project{i}/Main.spl"
        source.parent.mkdir(parents=True)
        source.write_text(programs[i % len(programs)])
        lines += programs[i % len(programs)].count("\n")
    seconds = timed(3, binary, "build", work / "estate", "-o", work / "all", fresh=work / "all").seconds
    print(f"build of {ESTATE_PROJECTS} projects: {seconds:.2f} s, {lines / seconds:,.0f} lines a second")


def serve(binary: Path) -> None:
    with subprocess.Popen([binary, "serve", "--listen", "127.0.0.1:0"], stderr=subprocess.PIPE, text=True) as server:
        address = re.search(r"127\.0\.0\.1:\d+", server.stderr.readline() if server.stderr else "")
        connection = http.client.HTTPConnection(address[0] if address else sys.exit("serve did not start"))
        for name, path in {"a Pipes graph": HERE.parent / "pipes/member.json", "SPL": HERE / "etl/Main.spl"}.items():
            times = []
            for _ in range(31):
                start = time.perf_counter()
                connection.request("POST", "/v1/resources/vppBackendServices?rs:action=compile", path.read_bytes())
                if b"Start code for" not in connection.getresponse().read():
                    sys.exit(f"serve did not compile {path.name}")
                times.append(time.perf_counter() - start)
            print(f"serve, {name}: {statistics.median(times) * 1000:.1f} ms")
        server.terminate()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    spl2js = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        for part in (small, growth, estate):
            part(spl2js, Path(scratch))
    serve(spl2js)
