"""playtest_peer.py GAMES PLAYOUTS: plays playtests/six-a-side.odds in OpenSpiel, and prints the seconds and red's score.

Blue picks at random. So does red, unless it has play-outs for OpenSpiel's tree search.
"""
import math
import sys
import time

import numpy
import pyspiel
from open_spiel.python.algorithms import evaluate_bots, mcts
from open_spiel.python.bots import uniform_random

# Red's units are at the even places.
MODELS = [5, 3, 3, 4, 3, 5, 6, 4, 2, 3, 4, 4]
AWAY = [2, 1, 3, 3, 1, 2, 2, 2, 1, 3, 2, 1]
HIT = [5, 4, 4, 5, 4, 5, 6, 5, 5, 3, 4, 6]
UNITS = len(MODELS)
STEPS = 6 * UNITS
MOVE, FIRE = UNITS, UNITS + 1

TYPE = pyspiel.GameType(
    short_name="six_a_side",
    long_name="Six a side",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=False,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
)
INFO = pyspiel.GameInfo(
    num_distinct_actions=UNITS + 2,
    max_chance_outcomes=max(MODELS) + 1,
    num_players=2,
    min_utility=-1.0,
    max_utility=1.0,
    utility_sum=0.0,
    max_game_length=2 * STEPS,
)


class Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, object] | None = None) -> None:
        super().__init__(TYPE, INFO, params or {})

    def new_initial_state(self) -> "State":
        return State(self)


class State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.models, self.away = list(MODELS), list(AWAY)
        self.step, self.firing, self.over = 0, False, False
        self.target: int | None = None

    def current_player(self) -> int:
        if self.over:
            return int(pyspiel.PlayerId.TERMINAL)
        return self.step % 2 if self.target is None else int(pyspiel.PlayerId.CHANCE)

    def _legal_actions(self, player: int) -> list[int]:
        return [foe for foe in range(1 - player, UNITS, 2) if self.models[foe]] if self.firing else [MOVE, FIRE]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        assert self.target is not None
        dice = self.models[self.step % UNITS]
        chance = max(0, 7 - HIT[self.step % UNITS] - (self.away[self.target] > 0)) / 6
        most = dice if chance else 0
        return [(n, math.comb(dice, n) * chance**n * (1 - chance) ** (dice - n)) for n in range(most + 1)]

    def _apply_action(self, action: int) -> None:
        if self.target is not None:
            self.models[self.target] = max(0, self.models[self.target] - int(action))
            self._end_step()
        elif action == MOVE:
            self.away[self.step % UNITS] = max(0, self.away[self.step % UNITS] - 1)
            self._end_step()
        elif action == FIRE:
            self.firing = True
        else:
            self.target = int(action)

    def _end_step(self) -> None:
        self.firing, self.target = False, None
        self.step += 1
        while self.step < STEPS and not self.models[self.step % UNITS]:
            self.step += 1
        self.over = self.step == STEPS or not any(self.models[0::2]) or not any(self.models[1::2])

    def _action_to_string(self, player: int, action: int) -> str:
        return str(action)

    def is_terminal(self) -> bool:
        return self.over

    def returns(self) -> list[float]:
        lead = sum((-1) ** unit * self.models[unit] for unit in range(UNITS) if self.over and not self.away[unit])
        red = float((lead > 0) - (lead < 0))
        return [red, -red]


def main(games: int, playouts: int) -> None:
    pyspiel.register_game(TYPE, Game)
    game, rng = Game(), numpy.random.RandomState(0)
    bots = [uniform_random.UniformRandomBot(side, rng) for side in range(2)]
    if playouts:
        bots[0] = mcts.MCTSBot(game, 2.0, playouts, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    start = time.perf_counter()
    total = sum(evaluate_bots.evaluate_bots(game.new_initial_state(), bots, rng)[0] for _ in range(games))
    print(time.perf_counter() - start, (total / games + 1) / 2)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
