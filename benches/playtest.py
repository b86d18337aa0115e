#!/usr/bin/env python3
"""playtest.py: times whole games, beside the same game written for OpenSpiel in Python and played by its own bots.

oddsmith is timed as a whole process; OpenSpiel only while it plays. The first run installs OpenSpiel into the user's
cache folder, unless OPEN_SPIEL_PYTHON names a Python that has it.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import ROOT, Run, best, heading, milliseconds, peer_python, release_build, row

HERE = Path(__file__).resolve().parent
SIX_A_SIDE = (HERE / "playtests" / "six-a-side.odds").read_text()
FORD = (ROOT / "tests" / "cases" / "play" / "ford.odds").read_text().split("\ncheck", 1)[0]
GAMES_AT_RANDOM = 20_000
# OpenSpiel's time goes in step with the games, so it plays fewer.
PEER_GAMES_AT_RANDOM = 1000
PEER_GAMES_BY_SEARCH = 3
TIMES_FASTER = 50.0


def peer(python: str, games: int, playouts: int) -> tuple[float, float]:
    """The seconds for one game, and red's mean score. With no play-outs, red picks at random."""
    command = [python, "-B", str(HERE / "playtest_peer.py"), str(games), str(playouts)]
    seconds, score = subprocess.check_output(command, text=True).split()
    return float(seconds) / games, float(score)


def ours(binary: str, script: str, *options: str) -> tuple[Run, Any]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "game.odds"
        path.write_text(script)
        run = best([binary, "run", str(path), "--format", "json", *options])
    return run, json.loads(run.output)


def main() -> int:
    binary, missed = release_build(), 0
    python = peer_python("OPEN_SPIEL_PYTHON", "open-spiel", "open-spiel==2.0.2")
    heading("The ford under best play", "ms", "Peak MB")
    steps, by_steps = ours(binary, FORD + "\nmean(best({ roll g = game; score(g) }))")
    hand, by_hand = ours(binary, (HERE / "playtests" / "ford-by-hand.odds").read_text())
    if abs(by_steps["value"] - by_hand["value"]) > 1e-9:
        sys.exit(f"the two fords differ: {by_steps['value']} and {by_hand['value']}")
    row("with `in_turn`", milliseconds(steps.seconds), f"{steps.megabytes:.0f}")
    row("as a recursion on lists", milliseconds(hand.seconds), f"{hand.megabytes:.0f}")
    missed += steps.seconds > hand.seconds

    heading("Six a side", "Games", "Play-outs a decision", "Red scores", "ms", "Peak MB", "OpenSpiel, ms", "Times faster")
    for tactic, most_seconds, peer_games, options in [
        ("random", 2.0, PEER_GAMES_AT_RANDOM, ["--samples", str(GAMES_AT_RANDOM)]),
        ("search", 15.0, PEER_GAMES_BY_SEARCH, []),
    ]:
        run, answer = ours(binary, SIX_A_SIDE + f'red_scores("{tactic}", "random")', *options)
        games, playouts = answer["samples"], answer.get("playouts", 0)
        each, score = peer(python, peer_games, playouts)
        if tactic == "random" and abs(score - answer["value"]) > 2.0 / peer_games**0.5:
            sys.exit(f"at random, OpenSpiel scores {score} and oddsmith {answer['value']}")
        ratio = each * games / run.seconds
        missed += run.seconds > most_seconds or run.megabytes > 500 or ratio < TIMES_FASTER
        figures = [f"{games:,}", str(playouts or ""), f"{answer['value']:.0%}", milliseconds(run.seconds)]
        row(f"{tactic} against random", *figures, f"{run.megabytes:.0f}", milliseconds(each * games), f"{ratio:.0f}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
