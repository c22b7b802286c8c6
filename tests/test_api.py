import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

import ai
import tilegame
from tests import referee
from tests.helpers import CHECKERED, duelled, played


@pytest.mark.needs_torch
def test_every_exported_name_is_there():
    for package in (ai, tilegame):
        assert all(getattr(package, name) for name in package.__all__)


def test_a_move_may_be_given_in_three_ways_and_a_game_saved_by_a_string():
    game = tilegame.Game(seed=42)
    for move in (tilegame.Move(0, 0, 0), (1, 9, 9), 255):
        game.play(move)
    game.save("game.json")
    assert tilegame.load_record("game.json").position == game.position
    assert str(game.position).splitlines()[:10] == game.position.rows


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tilegame.Game(seed=-1), "seed"),
        (lambda: tilegame.Game(deal="easy"), "classic or uniform"),
        (lambda: tilegame.Game().play("left"), "neither"),
        (lambda: tilegame.Game().play(300), "0 to 299"),
        (lambda: tilegame.load_record("absent.json"), "No such file"),
        (lambda: ai.make_agent("nobody"), "no agent called"),
        (lambda: ai.evaluate(object()), "choose"),
        (lambda: ai.evaluate("random", games=0), "games"),
        (lambda: ai.train(colour="red"), "not a setting"),
        (lambda: ai.train(out=""), "must not be empty"),
        (lambda: ai.train(callback=3), "must be a function"),
        (lambda: ai.train(hidden=8), "list of sizes"),
        (lambda: ai.afterstates(None), "not a Position"),
        (lambda: ai.afterstates([3]), "not a Position"),
    ],
)
def test_errors_are_plain(call, cause):
    with pytest.raises(tilegame.TilegameError, match=cause):
        call()


def test_afterstates_are_the_referees():
    positions = [step.before for step in played("greedy", 1).steps()][::9]
    expected = []
    for origin, start in enumerate(positions):
        names = [piece and piece.name for piece in start.pieces]
        for slot, row, col in referee.legal_moves(referee.grid_of(start.rows), names):
            grid = referee.grid_of(start.rows)
            points = referee.place(grid, names[slot], row, col)
            expected.append(
                (100 * slot + 10 * row + col, points, [c for line in grid for c in line], origin)
            )
    assert (
        list(zip(*(array.tolist() for array in ai.afterstates(positions)), strict=True)) == expected
    )


def test_evaluate_has_the_fields_of_the_command(cli):
    [printed] = cli("eval", "--agent", "greedy", "--games", 5, "--json").json
    result = ai.evaluate("greedy", games=5)
    assert result.as_dict().keys() == printed.keys() and result.mean == printed["mean"]


@pytest.mark.parametrize(
    ("name", "mode"), [("dqn", "solo"), ("planner", "match"), ("level3", "duel")]
)
def test_one_agent_plays_alike_from_several_threads(name, mode):
    agent = ai.make_agent(name, mode=mode)
    positions = [step.before for step in duelled("greedy", "greedy", 1).steps()]

    def play(_):
        moves = [agent.choose(position) for position in positions]
        return moves, ai.compare([agent, "greedy"], 4, mode=mode, threads=1)[0].points

    alone = play(0)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(play, range(4))) == [alone] * 4


def test_evaluations_take_turns_at_an_agent_that_keeps_state():
    class Seeded:
        def begin(self, seed):
            self.rng = random.Random(seed)

        def choose(self, position):
            time.sleep(0)
            return self.rng.choice(position.legal_moves())

    agent = Seeded()
    with ThreadPoolExecutor(4) as pool:
        points = pool.map(lambda _: ai.evaluate(agent, 20).points, range(4))
    assert set(points) == {ai.evaluate(agent, 20).points}


def test_a_subclass_of_agent_keeps_its_name_and_is_prepared():
    class Mine(ai.Agent):
        name = "mine"

        def prepare(self):
            self.index = -1

        def choose(self, position):
            return position.legal_moves()[self.index]

    assert ai.evaluate(Mine(), 2).agent == "mine"


def test_a_game_says_whose_turn_it_is_and_draws_itself():
    game = tilegame.Game(seed=1, mode="duel", rounds=1)
    players = []
    while not game.over:
        players.append(game.current_player)
        game.play(game.position.legal_moves()[0])
    assert players == [0, 1] * 3 and game.current_player is None and "game over" in repr(game)
    position = tilegame.Position.from_text(CHECKERED, ["h3"])
    colours = [part.get("fill") for part in ElementTree.fromstring(position._repr_svg_())]
    assert sorted(Counter(colours).values())[-2:] == [50, 53]
    assert f"Player 1: {game.scores[1]}" in game._repr_svg_()


def test_an_interrupted_evaluation_keeps_what_it_has(capsys):
    class Impatient:
        games = 0

        def begin(self, seed):
            self.games += 1
            if self.games > 3:
                raise KeyboardInterrupt

        def choose(self, position):
            return position.legal_moves()[0]

    result = ai.evaluate(Impatient(), 100)
    assert result.points == ai.evaluate("first-fit", 3).points and result["interrupted"]
    assert "Interrupted" in capsys.readouterr().err
