"""Each workload: a roll in oddsmith, the same roll in the fastest peer found for it, and the ratio to reach."""
from dataclasses import dataclass


@dataclass
class Workload:
    name: str
    roll: str
    least: int  # both sides answer P(roll >= least)
    peer: str
    program: str
    ratio: float
    setup: str = ""
    samples: int = 0


RISK = """risk(roll a, roll b) = if a == 0 or b == 0 then a else {
    roll r = pairs(min(a, 3) of d6, min(b, 2) of d6)
    risk(a - r.loss - r.draw, b - r.win)
}"""
SQUADS = "gants(n) = unit(n, attack: bucket 1 4+ 4+ save 3+); marines(n) = unit(n, attack: bucket 1 3+ 3+)"
CANCEL = """cancel(s, face, mine, theirs) = {
    gone = min(mine, s.spare + theirs)
    {left: s.left + mine - gone, spare: s.spare + theirs - gone}
}"""


def anydice_risk(a: int, b: int) -> str:
    rounds = (a + b) // 2 + max(a, b) // 2 + 1
    return """function: won A:s B:s { W: 0 loop I over {1..[lowest of #A and #B]} { W: W + (I@A > I@B) } result: W }
TA: [won 1d6 1d6] TB: [won 1d6 2d6] TC: [won 2d6 1d6] TD: [won 2d6 2d6] TE: [won 3d6 1d6] TF: [won 3d6 2d6]
function: step S:n { A: S / 1000 B: S - A * 1000
 if A = 0 | B = 0 { result: S }
 if B = 1 { if A = 1 { result: S - 1000 + TA * 999 } if A = 2 { result: S - 1000 + TC * 999 } result: S - 1000 + TE * 999 }
 if A = 1 { result: S - 1000 + TB * 999 } if A = 2 { result: S - 2000 + TD * 999 } result: S - 2000 + TF * 999 }
""" + f"X: {a * 1000 + b} loop I over {{1..{rounds}}} {{ X: [step X] }} output X / 1000"


WORKLOADS = [
    Workload("sum of many", "1000d6", 3520, "xdy", "1000d6", 40),
    Workload("sum of wide", "100d100", 5100, "xdy", "100d100", 30),
    Workload("keep half", "200d10kh100", 800, "xdy", "200d10 drop lowest 100", 20),
    Workload("keep the middle", "60d12dh15dl15", 200, "xdy", "60d12 drop highest 15 drop lowest 15", 10),
    Workload("rolled count", "(20d10)d6", 400, "xdy", "(20d10)d6", 10),
    Workload("bucket", "bucket 3000 3+ 4+ 4-", 680, "xdy", "3000d[0,0,0,0,0,0,0,1,1]", 100),
    Workload("mixed pool", "highest(pool(20d12, 20d10, 20d8, 20d6), 20)", 180, "icepool",
             "mixed_keep({12: 20, 10: 20, 8: 20, 6: 20}, 20)", 20),
    Workload("exploding keep", "highest(20 of explode(d10, times: 9), 10)", 100, "eurydice",
             'set "explode depth" to 9 output [highest 10 of 20d[explode d10]]', 10),
    Workload("largest set", "largest_set(80d10)", 13, "dyce", "largest_set(80, 10)", 20),
    Workload("longest run", "longest_run(40d20)", 12, "icepool", "longest_run(40, 20)", 30),
    Workload("sorted pairs", "pairs(20d6, 20d6).win", 7, "dyce", "pairs_won(20, 6)", 10),
    Workload("casualties", "casualties(bucket 300 5+, models: 100, damage: d6, wounds: 3)", 72, "dyce",
             "casualties(300, 100)", 20),
    Workload("user's fold", "fold_faces(10d20, 8d20, start: {left: 0, spare: 0}, step: cancel).left", 4, "icepool",
             "uncancelled(10, 8, 20)", 10, CANCEL),
    Workload("user's recursion", "risk(200, 200)", 20, "eurydice", anydice_risk(200, 200), 10, RISK),
    Workload("fight", 'fight(gants(30), marines(10), first: "a").a', 20, "icepool", "fight(30, 10)", 100, SQUADS),
    Workload("sampled fight", 'fight(gants(240), marines(100), first: "a").a', 100, "numpy",
             "sampled_fight(240, 100, 1_000_000)", 10, SQUADS, 1_000_000),
    Workload("sampled hand", "{ roll r = 20d20; sum(highest(r, 3)) + r[-1] * count(r, r[10]) }", 60, "numpy",
             "sampled_hand(20, 20, 2_000_000)", 5, samples=2_000_000),
]

DECK = "deck = join(2..14, 2..14, 2..14, 2..14)"
SHOE = f"{DECK}; shoe = join(deck, deck, deck, deck, deck, deck)"

# Blocks that roll pools and then ask several things of them, as a designer would first write them.
ROLLED_POOLS = [
    Workload("one pool against another", "{ roll a = 60d100; roll b = 20d100; count(a, (b[1] + 1)+) }", 3, "icepool",
             "above_all(60, 20, 100)", 5),
    Workload("the same, by a function", "{ roll a = 60d100; roll b = 20d100; count(a, x => x > b[1]) }", 3, "icepool",
             "above_all(60, 20, 100)", 5),
    Workload("pools joined", "{ roll a = 10d10; roll b = 8d8; sum(highest(pool(a, b), 4)) + count(a, 1) }", 36,
             "icepool", "joined(10, 8)", 5),
    Workload("several ranks", "{ roll r = 24d20; r[1] + r[5] + r[9] + r[13] + r[17] + r[21] }", 70, "icepool",
             "ranks(24, 20, 4)", 5),
    Workload("a pool listed", "{ roll r = 24d20; sum([dice(r)[i] for i in 1..24 by 4]) }", 70, "icepool",
             "ranks(24, 20, 4)", 5),
    Workload("several questions", "{ roll a = 20d6; roll b = 20d6; pairs(a, b).win + count(a, 6) }", 10, "icepool",
             "pairs_and_sixes(20)", 5),
    Workload("counts of one hand",
             "{ roll h = deal(shoe, 52); 4 * count(h, 14) + 3 * count(h, 13) + 2 * count(h, 12) + count(h, 11) }", 42,
             "icepool", "honours(6, 52)", 5, SHOE),
    Workload("several hands", "{ roll hands = deal(deck, [13, 13]); largest_set(hands[1]) + largest_set(hands[2]) }", 6,
             "icepool", "sets_of_hands(13)", 5, DECK),
]
