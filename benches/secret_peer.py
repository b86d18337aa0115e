"""`secret_peer.py FUNCTION SIZE`: prints the seconds that a peer takes over a game of secret.py, and its value."""
import sys
import time
from functools import cache

import numpy as np
from scipy.optimize import linprog

sys.setrecursionlimit(100_000)


def chart(size: int) -> list[list[float]]:
    options = range(1, size + 1)
    return [[(a * a * 7919 + b * b * b * 104729 + a * b * 1299709) % 1009 for b in options] for a in options]


def highs(gains: list[list[float]]) -> float:
    table = np.array(gains, dtype=float)
    shift = 1 - table.min()
    solved = linprog(-np.ones(table.shape[1]), A_ub=table + shift, b_ub=np.ones(table.shape[0]), method="highs")
    return float(-1 / solved.fun - shift)


def highs_chart(size: int) -> tuple[float, float]:
    gains, start = chart(size), time.perf_counter()
    return highs(gains), start


def highs_contest(size: int) -> tuple[float, float]:
    @cache
    def go(a: int, b: int) -> float:
        def after(x: int, y: int) -> float:
            return go(a - x - 1, b - y - 1) if x == y else go(a - x, b - y) + (3 if x > y else -3)
        if a <= 0 or b <= 0:
            return a - b
        return highs([[after(x, y) for y in range(min(b, 6) + 1)] for x in range(min(a, 6) + 1)])
    start = time.perf_counter()
    return go(size, size + 3), start


def gambit_chart(size: int) -> tuple[float, float]:
    import pygambit
    gains = np.array(chart(size), dtype=object)
    game, start = pygambit.StrategicGame.from_arrays(gains, -gains), time.perf_counter()
    return float(pygambit.nash.lp_solve(game, rational=True).equilibrium.payoffs[next(iter(game.players))]), start


if __name__ == "__main__":
    value, began = globals()[sys.argv[1]](int(sys.argv[2]))
    print(time.perf_counter() - began, value)
