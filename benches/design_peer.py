"""`design_peer.py NAME`: the plain icepool loop for design/NAME.odds. It prints the seconds it took, then its figures."""
import csv
import itertools
import math
import sys
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

import icepool
import numpy as np

# icepool is installed only where this runs, so the type checker cannot see into its values.
Die = Any
Unit = dict[str, str]
SIDES = [4, 6, 8, 10, 12, 20]
WANTED = [Fraction(percent, 100) for percent in (17, 38, 62, 79, 93)]
SIZE = 10


def common_rolls(most: int) -> Iterator[Die]:
    for count in range(1, most + 1):
        for dice in itertools.combinations_with_replacement(SIDES, count):
            yield sum(icepool.d(sides) for sides in dice)
    for less, more in itertools.combinations_with_replacement(SIDES, 2):
        yield icepool.d(more) - icepool.d(less)
    for sides, count in itertools.product(SIDES, range(2, most + 1)):
        die = icepool.d(sides)
        for kept in range(1, count):
            yield die.highest(count, kept)
            yield die.lowest(count, kept)
        for target in range(2, sides + 1):
            yield count @ (die >= target)


def rules_for(most: int) -> list[float]:
    misses = []
    for roll in {roll.simplify().hash_key: roll for roll in common_rolls(most)}.values():
        chances = [*roll.probabilities(">="), 0]
        misses.append(max(min(abs(chance - wanted) for chance in chances) for wanted in WANTED))
    return [float(miss) for miss in sorted(misses)[:10]]


def tune() -> list[float]:
    misses, d6 = [], icepool.d6
    for shooters, hit, wound, armour in itertools.product(range(1, 81), *[range(2, 7)] * 3):
        volley = shooters @ ((d6 >= hit) & (d6 >= wound) & (d6 < armour))
        misses.append(max(abs(volley.mean() - 4) / 4, abs(volley.probability(">=", 5) - Fraction(1, 3))))
    return [float(miss) for miss in sorted(misses)[:10]]


def fair_points() -> list[float]:
    """A fight is a recursion in floats over icepool's volleys, which is far quicker than a chain in its fractions."""
    with (Path(__file__).parent / "design" / "roster.csv").open() as sheet:
        units: list[Unit] = list(csv.DictReader(sheet))

    @cache
    def volley(a: int, b: int, models: int) -> list[tuple[int, float]]:
        shot = (icepool.d6 >= int(units[a]["Hit"][0])) & (icepool.d6 < int(units[b]["Save"][0]))
        hits = (models * int(units[a]["Attacks"])) @ shot
        return [(int(count), ways / hits.denominator()) for count, ways in hits.items()]

    @cache
    def lead(a: int, n: int, b: int, m: int) -> float:
        if n <= 0 or m <= 0:
            return float((n > 0) - (m > 0))
        total, nothing = 0.0, 0.0
        for (ours, p), (theirs, q) in itertools.product(volley(a, b, n), volley(b, a, m)):
            if ours or theirs:
                total += p * q * lead(a, max(n - theirs, 0), b, max(m - ours, 0))
            else:
                nothing = p * q
        return total / (1 - nothing)

    def break_even(a: int, b: int) -> float | None:
        before = 1.0
        for m in range(1, 5 * SIZE + 1):
            edge = (lead(a, SIZE, b, m) - lead(b, m, a, SIZE)) / 2
            if edge <= 0:
                return m - 1 + before / (before - edge)
            before = edge
        return None

    even = {pair: break_even(*pair) for pair in itertools.permutations(range(len(units)), 2)}
    fitted = {(a, b): m for (a, b), m in even.items() if m and even[b, a]}
    rows = [[(unit == a) - (unit == b) for unit in range(1, len(units))] for a, b in fitted]
    levels = np.linalg.lstsq(rows, [math.log(m / SIZE) for m in fitted.values()])[0]
    return [10 * math.exp(level) for level in [0, *levels]]


LOOPS: dict[str, Callable[[], list[float]]] = {
    "rules-for": lambda: rules_for(3),
    "rules-for-five-dice": lambda: rules_for(5),
    "tune": tune,
    "fair-points": fair_points,
}

if __name__ == "__main__":
    start = time.perf_counter()
    figures = LOOPS[sys.argv[1]]()
    print(time.perf_counter() - start, *figures)
