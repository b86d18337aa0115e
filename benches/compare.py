#!/usr/bin/env python3
"""compare.py [NAME...]: times oddsmith beside the fastest peer for each workload, and checks that the answers agree.

Each side is timed while it computes, and oddsmith as a whole process too. The best of three counts.
The first run installs the peers into the user's cache folder.
"""
import json
import math
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from measure import CACHE, REPEATS, best, built, heading, milliseconds, peer_python, release_build, row
from workloads import ROLLED_POOLS, WORKLOADS, Workload

HERE = Path(__file__).resolve().parent
RUST = CACHE / "rust-peers" / "target" / "release" / "rust-peers"


def install() -> str:
    """Gives the Python that has the peers."""
    if not RUST.exists():
        folder = shutil.copytree(HERE / "rust-peers", CACHE / "rust-peers", dirs_exist_ok=True)
        subprocess.run(["cargo", "build", "-q", "--release", "--target-dir", "target"], cwd=folder, check=True)
    return peer_python("PEERS_PYTHON", "venv", "icepool==2.1.3", "dyce==0.7.0", "numpy")


def peer(work: Workload, python: str) -> tuple[float, float]:
    """The seconds that it took, and its answer."""
    runner = [str(RUST), work.peer] if work.peer in ("xdy", "eurydice") else [python, "-B", str(HERE / "peers.py")]
    seconds, answer = subprocess.check_output([*runner, work.program, str(work.least)], text=True).split()
    return float(seconds), float(answer)


def compare(binary: str, workloads: list[Workload]) -> int:
    python = install()
    engine, short, exact_ratios, whole_ratios = built("engine"), [], [], []
    heading("Workload", "Peer", "Peer, ms", "Engine, ms", "Times faster", "Goal", "Whole process, ms", "Peak MB")
    for work in workloads:
        theirs, expected = min(peer(work, python) for _ in range(REPEATS))
        method = ["sample", "--samples", str(work.samples)] if work.samples else ["exact"]
        script = f"{work.setup}\nP(({work.roll}) >= {work.least})"
        ours = best([binary, "--format", "json", "--method", *method, script])
        computing = min(float(subprocess.check_output([engine, str(work.samples), script])) for _ in range(REPEATS))
        answer = json.loads(ours.output)["value"]
        if abs(answer - expected) > (4 / math.sqrt(work.samples) if work.samples else 1e-9):
            sys.exit(f"{work.name}: oddsmith gives {answer}, and {work.peer} gives {expected}")
        ratio = theirs / computing
        if not work.samples:
            exact_ratios.append(ratio)
            whole_ratios.append(theirs / ours.seconds)
        if ratio < work.ratio:
            short.append(work.name)
        times = milliseconds(theirs), milliseconds(computing)
        whole = milliseconds(ours.seconds), f"{ours.megabytes:.0f}"
        row(work.name, work.peer, *times, f"{ratio:.1f}", f"{work.ratio}", *whole)
    print(f"\nGeometric mean of the exact workloads: {statistics.geometric_mean(exact_ratios or [1]):.1f}")
    print(f"The same for the whole process: {statistics.geometric_mean(whole_ratios or [1]):.1f}")
    print(f"Short of the goal: {', '.join(short) or 'none'}")
    return int(bool(short))


if __name__ == "__main__":
    binary, names = release_build(), sys.argv[1:]
    groups = [[work for work in group if work.name in names or not names] for group in (WORKLOADS, ROLLED_POOLS)]
    sys.exit(max([compare(binary, group) for group in groups if group], default=2))
