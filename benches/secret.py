#!/usr/bin/env python3
"""secret.py: times secret choices beside SciPy's HiGHS and Gambit, and checks that the answers agree.

oddsmith is timed as a whole process; a peer only while it solves. The first run installs the peers into the user's
cache folder, unless SECRET_PYTHON names a Python that has them.
"""
import json
import subprocess
import sys
from pathlib import Path

from measure import best, heading, milliseconds, peer_python, release_build, row

HERE = Path(__file__).resolve().parent


def chart(size: int) -> str:
    cell = "(p[1] * p[1] * 7919 + p[2] * p[2] * p[2] * 104729 + p[1] * p[2] * 1299709) mod 1009"
    return f"mean(best({{ roll p = in_secret(1..{size}, 1..{size}); {cell} }}))"


def contest(size: int) -> str:
    """Each side bids up to 6 of its stock, and a tie costs both 1 more. The higher bid scores 3."""
    return f"""go(roll a, roll b) = if a <= 0 or b <= 0 then a - b else {{
    roll p = in_secret(0..min(a, 6), 0..min(b, 6))
    if p[1] == p[2] then go(a - p[1] - 1, b - p[2] - 1) else if p[1] > p[2] then 3 + go(a - p[1], b - p[2])
    else go(a - p[1], b - p[2]) - 3
}}
mean(best(go({size}, {size + 3})))"""


# The name, our script and method, the peer's function and its argument, and the ratio to reach.
WORKLOADS = [
    ("a chart of 200 options a side", chart(200), "float", "highs_chart", 200, 1.0),
    ("a game of 20,000 states", contest(141), "float", "highs_contest", 141, 50.0),
    ("a chart of 40 a side, in fractions", chart(40), "exact", "gambit_chart", 40, 1.0),
]


def main() -> None:
    binary, is_short = release_build(), False
    peer = peer_python("SECRET_PYTHON", "secret", "scipy", "pygambit==17.0.0b2")
    heading("Workload", "Peer", "Peer, ms", "oddsmith, ms", "Times faster", "Goal")
    for name, script, method, function, size, goal in WORKLOADS:
        ours = best([binary, "--format", "json", "--method", method, script])
        said = subprocess.check_output([peer, "-B", HERE / "secret_peer.py", function, str(size)], text=True)
        (seconds, expected), answer = map(float, said.split()), json.loads(ours.output)["value"]
        if abs(answer - expected) > 1e-6 * max(1.0, abs(expected)):
            sys.exit(f"{name}: oddsmith gives {answer}, and the peer {expected}")
        who, ratio = "Gambit" if method == "exact" else "HiGHS", seconds / ours.seconds
        row(name, who, milliseconds(seconds), milliseconds(ours.seconds), f"{ratio:.1f}", f"{goal:.0f}")
        is_short |= ratio < goal
    sys.exit(is_short)


if __name__ == "__main__":
    main()
