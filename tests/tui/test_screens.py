import random

import pytest
from tilegame.storage.resume import GameRequest

from ai.registry import build_agent
from tests.helpers import played
from tests.tui.driving import opened
from tilegame.modes.session import Session
from tilegame.records import load_record
from tilegame.storage.games import SavedGames
from tilegame.storage.settings import save_settings
from tilegame.tui.keymap import ACTIONS
from tilegame.tui.screens.review import ReviewScreen
from tilegame.tui.screens.solve import SolveScreen
from tilegame.tui.screens.stats import StatsScreen
from tilegame.tui.screens.watch import WatchScreen


def watching(*names):
    def screen():
        made = WatchScreen(names, lambda: [build_agent(name) for name in names], "classic", 1)
        made.playback.paused = True
        return made

    return screen


def fill_history():
    games = SavedGames()
    for seed in range(30):
        games.save(Session(played("random", seed, 5 if seed == 29 else None)))
    games.close()


async def test_two_agents_race_on_the_same_hands():
    async with opened(watching("dqn", "bandit")) as player:
        await player.until("shipped model")
        await player.press("right", "right", "right", "v")
        await player.until(lambda: player.screen.shown.runners[0].q_values)
        dqn, bandit = player.screen.shown.runners
        assert (
            dqn.position == played("dqn", 1, 3).position
            and bandit.position.hand == dqn.position.hand
        )
        for words in (
            "paused",
            "Best Q-value",
            "9 ",
            "pulls mean bonus",
            "explores: ",
            "heuristic",
        ):
            assert words in player.text
        await player.press("n")
        await player.until("game 2")
        await player.press(*["plus"] * 9, "space")
        await player.until(lambda: player.screen.shown.runners[1].games >= 3)
        assert "flat out" in player.text and player.screen.shown.runners[0].mean > 100


async def test_watch_shows_the_planners_plan_and_then_follows_it():
    async with opened(watching("planner")) as player:
        await player.press("v")
        await player.until("▒3▒")
        plan = player.screen.shown.runners[0].plan
        await player.press("right")
        await player.until(lambda: player.screen.shown.runners[0].plan == plan[1:])


async def test_watch_reports_an_agent_that_raises(tmp_path):
    (tmp_path / "broken.py").write_text(
        "class Broken:\n  def choose(self, p): raise KeyError('[b]')"
    )
    async with opened(watching("broken:Broken")) as player:
        await player.press("right")
        await player.until("Something went wrong")
        assert "'[b]'" in player.text and "broken.py, line 2" in player.text


async def test_review_steps_scrubs_and_tries_again():
    game = played("greedy", 2)
    async with opened(lambda: ReviewScreen(game, "[b]é.json")) as player:
        review = player.screen
        await player.until(lambda: review.judged)
        assert "[b]é.json" in player.text and "▼" in player.text
        await player.press("home", "right", "right", "left")
        assert "Move 2 of" in player.text
        await player.press("space")
        await player.until(lambda: review.index > 1)
        await player.press("space")
        await player.click((40, review.graph.area.y + 2))
        assert abs(review.index - len(game.actions) / 2) < 4
        await player.press("home", "w")
        await player.until("The planner plays")
        assert review.index == review.review.worst_moves[0]
        await player.press("t")
        assert player.game.position == game.position_after(review.index)
        assert player.app.session.assisted


async def test_stats_reviews_exports_and_continues(tmp_path):
    fill_history()
    async with opened(new=True) as player:
        await player.press("s")
        assert "Games stored: 30" in player.text and "tallest scored" in player.text
        await player.press("end", "e", "e")
        for name in ("tilegame-1.json", "tilegame-1-2.json"):
            assert load_record(tmp_path / name).position.score == played("random", 0).position.score
        await player.press("enter")
        assert "Review · game 1" in player.text
        await player.press("escape")
        await player.press("tab")
        assert str(max(played("random", seed).position.score for seed in range(29))) in player.text
        await player.press("tab", "tab", "enter")
        await player.press("left")
        await player.until(lambda: player.screen.advice)
        assert "keeps quiet" in player.text and "1 1" not in player.text
        assert player.screen.game.dealer.seed is None
        await player.press("escape")
        await player.press("c")
        assert player.game.actions == played("random", 29, 5).actions


async def test_the_solver_plans_applies_and_takes_the_next_hand():
    async with opened(SolveScreen) as player:
        await player.mouse("down", player.cell(0, 0))
        for col in range(1, 10):
            await player.mouse("move", player.cell(0, col))
        assert "Row 0 is already full" in player.text
        await player.mouse("up", player.cell(0, 9))
        await player.press("space")
        assert player.screen.position.rows[0] == "#########."
        await player.click(player.screen.gallery.area.offset)
        await player.press("right", "enter", "enter")
        assert list(map(str, player.screen.position.pieces)) == ["dot", "h2", "h2"]
        await player.until("▒3▒")
        await player.press("enter", "a")
        assert player.screen.position.score == 15 and "Pick the next" in player.text
        await player.press("u", "u")
        assert player.screen.position.rows[0] == "#########."


SCREENS = {
    "solo": GameRequest(seed=1),
    "match": GameRequest("greedy", seed=1),
    "watch": watching("dqn", "bandit"),
    "review": lambda: ReviewScreen(played("random", 1), "game"),
    "empty review": lambda: ReviewScreen(played("random", 1, 0), "game"),
    "stats": lambda: StatsScreen(SavedGames()),
    "solve": SolveScreen,
}
KEYS = [key for name, action in ACTIONS.items() if name != "quit" for key in action.keys.split(",")]
SIZES = [(80, 24), (80, 24), (80, 23), (61, 17), (120, 40), (200, 60), (20, 5), (1, 1)]


@pytest.mark.parametrize("name", SCREENS)
async def test_random_keys_clicks_and_resizes_never_crash(name, monkeypatch):
    rng = random.Random(name)
    fill_history()
    save_settings(ascii=rng.random() < 0.3)
    if rng.random() < 0.4:
        monkeypatch.setenv("NO_COLOR", "1")
    async with opened(SCREENS[name]) as player:
        monkeypatch.setattr(player.app, "exit", lambda: None)  # the menu has a Quit
        for _ in range(70):
            roll, (width, height) = rng.random(), player.app.size
            if roll < 0.1:
                await player.pilot.resize_terminal(*rng.choice(SIZES))
            elif roll < 0.4:
                for kind in rng.choices(["down", "move", "up"], k=2):
                    await player.mouse(kind, (rng.randrange(width), rng.randrange(height)))
            else:
                await player.press(*rng.choices([*KEYS, "enter", "escape", "ctrl+p"], k=4))
        assert player.app.is_running and player.app.return_code is None
