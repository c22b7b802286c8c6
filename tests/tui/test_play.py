import pytest

from ai.planner.danger import danger, danger_workspace
from tests.helpers import hand, played
from tests.tui.driving import opened
from tilegame.engine.deal import Dealer
from tilegame.engine.game import Game
from tilegame.engine.position import Move
from tilegame.modes.session import Session
from tilegame.storage import stats
from tilegame.storage.games import SavedGames
from tilegame.storage.settings import load_settings, save_settings
from tilegame.tui.screens.review import ReviewScreen


def save_game(*hands, actions=()):
    games = SavedGames()
    games.save(Session(Game(Dealer("classic", 1, [hand(*h.split()) for h in hands]), actions)))
    games.close()


async def test_a_game_by_keys_to_its_end_and_a_new_one():
    script = played("first-fit", 3)
    async with opened(seed=3) as player:
        for step in script.steps():
            assert step.before.is_legal(player.screen.cursor.move)
            await player.place(step.move)
        assert player.game.position == script.position
        for words in ("Game over", f"Score {script.position.score}", "no fit", "New game", "███"):
            assert words in player.text
        await player.click(player.find("New game"))
        assert player.game.actions == [] and "Round 1" in player.text


@pytest.mark.parametrize("size", [(80, 24), (62, 18), (150, 45)])
async def test_drag_and_drop_and_click_then_click(size):
    save_game("square3 dot dot")
    async with opened(size=size) as player:
        await player.mouse("down", player.slot(0))
        await player.mouse("move", player.cell(5, 5))
        assert player.screen.cursor.move == (0, 4, 4)
        await player.mouse("up", player.cell(9, 9))
        await player.click(player.slot(2))
        await player.click(player.cell(8, 8))
        assert "does not fit" in player.text
        await player.click(player.cell(0, 0))
        await player.click(player.cell(0, 1))  # nothing is picked up, so nothing is placed
        assert player.game.actions == [77, 200]


async def test_the_ghost_shows_fit_and_clears_without_colour(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    save_game("h5 h5 dot", actions=[0])
    async with opened() as player:
        await player.press(*["up"] * 9, *["left"] * 9, "right")
        assert player.text.count(" X ") == 4 and player.text.count("×") == 1
        await player.press(*"llll")
        assert player.text.count("▒+▒") == player.text.count("█◆█") == 5
        await player.press("enter", "enter")  # the second arrives during the animation
        assert player.game.position.score == 21


async def test_quitting_and_coming_back_resumes():
    async with opened() as player:
        await player.press("enter", "tab", "space", "q")
        before = player.game.position
        assert len(player.game.actions) == 2 and not player.app.is_running
    async with opened() as player:
        assert player.game.position == before
        await player.press("n")
        await player.choose("Start a new game")
        await player.press("enter")
        assert [entry.moves for entry in stats.history(player.app.autosave.games, 9)] == [1, 2]
        await player.press("ctrl+c")
        assert not player.app.is_running


async def test_hints_and_undo_mark_the_game_assisted():
    async with opened() as player:
        assert not player.app.session.assisted
        await player.press("i")
        await player.until("again for the whole hand")
        plan = player.screen.advice.moves
        await player.press("i")
        assert "▒3▒" in player.text and "assisted" in player.text
        await player.press("enter", "enter", "enter")
        assert player.game.actions == [move.action for move in plan]
    async with opened(new=True) as player:
        await player.press("enter", "enter", "enter")
        dealt = player.game.position
        await player.press("u")
        assert len(player.game.actions) == 2 and player.app.session.assisted
        await player.press("enter")
        assert player.game.position == dealt


async def test_the_gauge_shows_the_danger_and_can_be_switched_off():
    games, game = SavedGames(), played("random", 2)
    game.undo()
    games.save(Session(game)), games.close()
    async with opened() as player:
        await player.until(f"{danger(game.position.board, danger_workspace('classic')):.1%}")
        await player.press("g")
        assert "Danger" not in player.text and not load_settings().danger_gauge


async def test_only_the_first_daily_try_counts():
    async with opened(daily=True) as player:
        await player.play_to_the_end()
        first, line = player.app.session, player.app.autosave.daily_result(player.app.session)
        assert f"{first.day}: {first.game.position.score} points" in line
        assert "tilegame daily" in player.text and not first.assisted
        await player.press("u")
        assert player.game.actions == first.game.actions[:-1] and player.app.session.assisted
    async with opened(daily=True) as player:
        assert player.game.dealer == first.game.dealer
        assert player.app.session.assisted and line in player.notices


async def test_game_over_offers_a_review():
    async with opened(seed=1) as player:
        await player.play_to_the_end()
        await player.press("r")
        assert isinstance(player.screen, ReviewScreen)
        await player.until("The last hand could")
        await player.press("escape")
        assert "Game over" in player.text


async def test_a_small_terminal_hides_the_game_until_it_grows():
    async with opened() as player:
        await player.pilot.resize_terminal(40, 10)
        await player.press("enter")
        assert "too small" in player.text and player.game.actions == []
        await player.pilot.resize_terminal(130, 46)
        await player.press("enter")
        assert player.screen.scale == 4 and len(player.game.actions) == 1


@pytest.mark.parametrize("key", ["question_mark", "m", "ctrl+p"])
async def test_nothing_gets_through_a_dialog(key):
    async with opened(seed=1) as player:
        cursor, corner = player.screen.cursor.move, player.cell(9, 0)
        await player.press(key)
        await player.press("2", "left", "u", "i")
        await player.click((0, corner[1]))
        await player.click(corner)
        assert player.app.game_screen.cursor.move == cursor and player.game.actions == []


async def test_the_command_palette_starts_things():
    async with opened() as player:
        await player.press("ctrl+p")
        await player.press(*"daily")
        await player.until(lambda: "Daily game" in player.text and "Quit" not in player.text)
        await player.press("enter")
        await player.until(lambda: player.app.session.day)


async def test_settings_and_keys_apply_at_once_and_persist():
    async with opened() as player:
        await player.press("m")
        await player.choose("Settings")
        await player.choose("Theme")
        await player.choose("ASCII")
        assert player.text.isascii() and player.app.theme == "tilegame-light"
        await player.press("escape")
        await player.press("m")
        await player.choose("Rebind keys")
        await player.choose("Place or choose")
        await player.press("u")
        assert '"Undo" is now Space' in player.text
        await player.choose("Move left")
        await player.press("a")
        assert player.app.keymap.labels("left") == "a ←"
        await player.choose("Place or choose")
        await player.press("x")
    async with opened() as player:
        await player.press("enter")
        assert player.game.actions == [] and "x place" in player.text and player.text.isascii()
        await player.press("x")
        assert len(player.game.actions) == 1


async def test_play_goes_on_when_nothing_can_be_saved(home):
    home.write_text("a file where the folder should be")
    async with opened() as player:
        await player.press("enter", "enter", "g")
        assert len(player.game.actions) == 2
        assert "You can play on" in player.notices and str(home) in player.notices


async def test_a_match_is_answered_move_for_move_and_resumes():
    save_settings(animations=False)
    rivals = played("greedy", 4).actions
    async with opened(opponent="greedy", rounds=2, seed=4) as player:
        match = player.app.session.match
        await player.press("enter", "u", "i")
        assert "No hints in a match" in player.text
        await player.press("enter", "enter")
        await player.until(lambda: len(match.rival.actions) == 3)
        assert match.rival.actions == rivals[:3] and not match.rival_may_move
    async with opened() as player:
        match = player.app.session.match
        await player.press(*["enter"] * 5)
        await player.until(lambda: match.result)
        assert len(match.player.actions) == 6 and match.rival.actions == rivals[:6]
        assert f"{match.player.position.score} to {match.rival.position.score}" in player.text


async def test_the_ladder_starts_a_match_and_shows_its_result():
    save_settings(animations=False)
    async with opened() as player:
        await player.press("m")
        await player.choose("Play an opponent")
        await player.choose("planner")
        await player.play_to_the_end()
        await player.until("You lose")
        assert len(player.app.session.match.rival.actions) == 90
        await player.press("m")
        await player.choose("Play an opponent")
        assert "0 won, 0 tied, 1 lost" in player.text


async def test_a_failing_opponent_is_reported(tmp_path):
    (tmp_path / "cheat.py").write_text("class Cheat:\n  def choose(self, p): return 0, 10, 10")
    async with opened(opponent="cheat:Cheat") as player:
        await player.place(Move(0, 0, 0))
        await player.until("made an illegal move in round 1")
