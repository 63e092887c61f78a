"""Random games a second of one of OpenSpiel's C++ games: GAME COUNT python|cpp.

With `python` the loop over moves is Python's, as a user of OpenSpiel would write it. With `cpp` a whole game is one call.
"""

import random
import sys
import time

import pyspiel


def looped_from_python(game, count):
    for _ in range(count):
        state = game.new_initial_state()
        while not state.is_terminal():
            # Every chance outcome of these games is as likely as another.
            state.apply_action(random.choice(state.legal_actions()))


def looped_in_cpp(game, count):
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    for seed in range(count):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)


if __name__ == "__main__":
    name, count, loop = sys.argv[1], int(sys.argv[2]), sys.argv[3]
    game, started = pyspiel.load_game(name), time.perf_counter()
    {"python": looped_from_python, "cpp": looped_in_cpp}[loop](game, count)
    print(f"games_per_s={count / (time.perf_counter() - started):.1f} ")
