#!/usr/bin/env python3
"""storm.py [NAME...]: times best play beside the model checker Storm, and checks that the answers agree.

Each game is in games/, as a script and as a PRISM model whose first line is its question. oddsmith is timed as a
whole process; Storm from reading the model to the answer, with the fastest of its sound methods. The first run
installs stormpy into the user's cache folder, unless STORM_PYTHON names a Python that has it.
"""
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from measure import best, heading, milliseconds, peer_python, release_build, row

HERE = Path(__file__).resolve().parent
METHODS = ["TOPOLOGICAL", "OPTIMISTIC_VALUE_ITERATION", "SOUND_VALUE_ITERATION", "INTERVAL_ITERATION"]
GOAL = 3.0
# Storm's default precision, as a share of the answer.
PRECISION = 1e-6
LONGEST_SECONDS = 60.0
# Storm builds games of two players but does not solve them, so this one is held to its published figure.
PUBLISHED = {"pig-for-two": 0.530593}


@dataclass(order=True)
class Checked:
    seconds: float
    answer: float
    states: int
    method: str


def check(python: str, model: Path, method: str, seconds: float) -> Checked | None:
    """None if it takes too long."""
    command = [python, "-B", str(HERE / "storm_peer.py"), str(model), method]
    try:
        output = subprocess.check_output(command, text=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return None
    taken, answer, states = output.splitlines()[-1].split()
    return Checked(float(taken), float(answer), int(states), method)


def storm(python: str, model: Path) -> Checked:
    """Tries each method once, and then the fastest twice more."""
    runs: list[Checked] = []
    for turn in range(len(METHODS) + 2):
        method = METHODS[turn] if turn < len(METHODS) else min(runs).method
        run = check(python, model, method, 1.0 + 1.5 * min(runs).seconds if runs else LONGEST_SECONDS)
        runs += [run] if run else []
    return min(runs)


def main(names: list[str]) -> int:
    binary, short = release_build(), 0
    python = peer_python("STORM_PYTHON", "storm", "stormpy==2.0.0")
    heading("Game", "Storm's states", "Storm's method", "Storm, ms", "oddsmith, ms", "Times faster", "Peak MB")
    for script in sorted((HERE / "games").glob("*.odds")):
        if names and script.stem not in names:
            continue
        ours = best([binary, "run", str(script), "--effort", "10", "--method", "float", "--format", "json"])
        answer = json.loads(ours.output)
        if answer["error"] > PRECISION * answer["value"]:
            sys.exit(f"{script.stem}: the bound of {answer['error']} is wider than Storm's")
        name, timing, memory = script.stem.replace("-", " "), milliseconds(ours.seconds), f"{ours.megabytes:.0f}"
        if script.stem in PUBLISHED:
            if round(answer["value"], 6) != PUBLISHED[script.stem]:
                sys.exit(f"{name}: {answer['value']} is not the published {PUBLISHED[script.stem]}")
            row(name, "", "", "", timing, "", memory)
            continue
        theirs = storm(python, script.with_suffix(".prism"))
        if abs(theirs.answer - answer["value"]) > 2 * PRECISION * theirs.answer:
            sys.exit(f"{name}: Storm gives {theirs.answer}, and oddsmith {answer['value']}")
        ratio = theirs.seconds / ours.seconds
        short += ratio < GOAL
        method = theirs.method.lower().replace("_", " ")
        row(name, f"{theirs.states:,}", method, milliseconds(theirs.seconds), timing, f"{ratio:.1f}", memory)
    return 1 if short else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
