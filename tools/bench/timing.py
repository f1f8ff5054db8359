"""Running rivals in turns, and printing how they compare."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Rival:
    name: str
    command: str
    #: Raises unless the work, whose standard output it is given, was done right.
    check: Callable[[str], None] = lambda output: None
    #: Run before each round, untimed.
    reset: str = "true"
    seconds: list[float] = field(default_factory=list)
    peak_mib: float = 0

    def median(self) -> float:
        return statistics.median(self.seconds)


def shell(folder: Path, command: str) -> str:
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", command], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def race(title: str, folder: Path, rounds: int, rivals: list[Rival]) -> None:
    """Ratios are of median wall times, against the first rival."""
    for _ in range(rounds):
        for rival in rivals:
            shell(folder, rival.reset)
            with tempfile.NamedTemporaryFile("r") as peak:
                began = time.perf_counter()
                output = shell(folder, f"command time -f %M -o {peak.name} {rival.command}")
                rival.seconds.append(time.perf_counter() - began)
                rival.peak_mib = max(rival.peak_mib, int(peak.read()) / 1024)
            rival.check(output)
    print(f"\n{title}")
    for rival in rivals:
        ratio = rival.median() / rivals[0].median()
        faster = f"{1 / ratio:.1f}x faster" if ratio < 0.9 else ""
        print(f"  {rival.name:34}{rival.median():8.2f} s{ratio:8.2f}x{rival.peak_mib:7.0f} MiB  {faster}", flush=True)
