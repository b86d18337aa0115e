#!/usr/bin/env python3
"""design.py [NAME...]: times the design tools beside a plain loop over icepool, and checks that the answers agree.

Each workload is a script in design/. oddsmith is timed as a whole process, best of three; the loop once, and only
while it computes. The first run installs icepool into the user's cache folder, unless ICEPOOL_PYTHON has it.
"""
import json
import math
import subprocess
import sys
from pathlib import Path

from measure import best, heading, milliseconds, peer_python, release_build, row

HERE = Path(__file__).resolve().parent
GOAL = 30.0
# The seconds that each may take, and the field that is compared.
WORKLOADS = {
    "rules-for": (0.05, "miss"),
    "rules-for-five-dice": (1.0, "miss"),
    "tune": (1.0, "miss"),
    "fair-points": (5.0, "points"),
}


def main(names: list[str]) -> int:
    binary, short = release_build(), []
    python = peer_python("ICEPOOL_PYTHON", "venv", "icepool==2.1.3", "numpy")
    heading("Workload", "icepool, ms", "oddsmith, ms", "Goal, ms", "Times faster", "Peak MB")
    for name, (limit, field) in WORKLOADS.items():
        if names and name not in names:
            continue
        ours = best([binary, "run", str(HERE / "design" / f"{name}.odds"), "--format", "json"])
        figures = [item[field] for item in json.loads(ours.output)["value"]]
        theirs, *expected = map(float, subprocess.check_output([python, "-B", HERE / "design_peer.py", name]).split())
        if not all(math.isclose(a, b, rel_tol=1e-9) for a, b in zip(figures, expected, strict=True)):
            sys.exit(f"{name}: oddsmith gives {figures}, and icepool {expected}")
        ratio = theirs / ours.seconds
        if ratio < GOAL or ours.seconds > limit:
            short.append(name)
        times = (milliseconds(seconds) for seconds in (theirs, ours.seconds, limit))
        row(name.replace("-", " "), *times, f"{ratio:.1f}", f"{ours.megabytes:.0f}")
    print(f"\nShort of the goal: {', '.join(short) or 'none'}")
    return int(bool(short))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
