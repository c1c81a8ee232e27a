"""Timing a whole process, with its peak memory."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PYTHON = sys.executable
REVIEWMINER = str(Path(PYTHON).with_name("reviewminer"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    last_line: str = ""

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, max(self.megabytes, other.megabytes))

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def measure(*command: object, home: Path | None = None, repeats: int = 1) -> Cost:
    """The median run of a command that must succeed."""
    environment = {name: value for name, value in os.environ.items() if name != "REVIEWMINER_DB"}
    if home:
        environment["REVIEWMINER_HOME"] = str(home)
    costs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile() as output:
            started = time.perf_counter()
            process = subprocess.Popen(list(map(str, command)), env=environment, stdout=output, stderr=output)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            output.seek(max(output.tell() - 2000, 0))
            tail = output.read().decode(errors="replace").strip()
        if status:
            raise SystemExit(f"{command} failed:\n{tail}")
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        costs.append(Cost(seconds, megabytes, tail.rpartition("\n")[2]))
    return median(costs)


def median(costs: list[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]


def warm_up(folder: Path) -> None:
    """Compiling happens once on a machine, so it is not timed."""
    measure(REVIEWMINER, "demo", "--output", folder / "demo.html")


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*headers: str) -> None:
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print_row(*headers)
    print_row(*["---"] * len(headers))
