"""A duel's board, its two sides, and its news in words."""

from collections.abc import Sequence
from functools import reduce

from tilegame.engine.bitboard import NO_CELLS, union
from tilegame.engine.duel import DuelState, Turn, leader
from tilegame.engine.notation import describe, hand_in_words, in_words, line_names
from tilegame.render.board import SECOND_PLAYERS_MARK, BoardPicture
from tilegame.render.hand import draw_slots
from tilegame.render.lines import Lines, side_by_side, spread, styled, width_of, wrapped
from tilegame.render.style import RenderStyle

YOU = "You"


def duel_picture(
    state: DuelState, latest: Sequence[Turn], style: RenderStyle, mover: int
) -> BoardPicture:
    """`latest` are the turns whose pieces are marked."""
    picture = BoardPicture(state.seen_by(mover), style).by_player(state.seconds_tiles, mover)
    for player, mark in enumerate("•●"):
        steps = (turn.step for turn in latest if turn.player == player)
        picture.mark(reduce(union, (s.before.covered_by(s.move) for s in steps), NO_CELLS), mark)
    return picture


def stage(state: DuelState, last_round: int) -> str:
    number = state.first.round
    if state.player is None:
        return "Game over"
    return f"{'Last round:' if number == last_round else 'Round'} {number} of {last_round}"


def draw_side(
    state: DuelState,
    player: int,
    name: str,
    style: RenderStyle,
    scale: int = 1,
    picked: int | None = None,
    labels: Sequence[str] = ("", "", ""),
) -> Lines:
    """A player's name, score and hand."""
    position, colour, to_move = (
        state.seen_by(player),
        style.player_colour(player),
        state.player == player,
    )
    hand = side_by_side(draw_slots(position, style, picked, scale, labels, player))
    tile = styled(f" {SECOND_PLAYERS_MARK if player else '█'} ", colour, True)
    score = [styled(f"{position.score:,} ", colour, True)]
    turn = styled("  ◀ your move" if name == YOU else "  ◀ to move", colour, True)
    return [
        spread([tile, styled(name[:18], bold=True), *[turn] * to_move], score, width_of(hand)),
        *hand,
    ]


def _verb(name: str, verb: str) -> str:
    return (
        f"{name} {verb}" if name == YOU else f"{name} {verb}{'es' if verb.endswith('s') else 's'}"
    )


def news_of(turn: Turn, names: Sequence[str]) -> list[tuple[int, str, bool]]:
    """What happened in a turn: whom each line is about, its text, and whether it is big news."""
    (before, move, after), player = turn.step, turn.player
    points, cleared = turn.step.points, line_names(before.lines_cleared_by(move)[0])
    deed = f"{_verb(names[player], 'clear')} {in_words(cleared)} ({describe(before, move)})"
    deed = deed if cleared else f"{names[player]}: {describe(before, move)}"
    news = [(player, f"{deed}, +{points}", bool(cleared))]
    if after.round != before.round:
        left = before.after(move)
        for who, hand in ((player, left.hand), (1 - player, left.opponent_hand)):
            if hand:
                news.append((who, f"{names[who]} had no room for the {hand_in_words(hand)}", False))
    due = 1 - player if after.round == before.round else leader(after.round)
    if after.round != before.round and turn.after.player is not None:
        news.append((due, f"Round {after.round}: {_verb(names[due], 'start')}", False))
    if turn.after.player == 1 - due and (stuck := turn.after.seen_by(due)).hand:
        news.append(
            (due, f"{_verb(names[due], 'pass')}: no room for the {hand_in_words(stuck.hand)}", True)
        )
    if after.round > before.round + 1:
        news.append((player, f"Nothing fitted in round {before.round + 1}", False))
    return news


def draw_news(
    turns: Sequence[Turn], names: Sequence[str], width: int, height: int, style: RenderStyle
) -> Lines:
    """As many of the latest turns as fit, the newest last."""
    lines: Lines = []
    for age, turn in enumerate(reversed(turns[-height:])):
        for player, text, is_big in reversed(news_of(turn, names)):
            colour = style.player_colour(player) if is_big or age < 2 else style.muted
            rows = wrapped(text, width, colour, is_big and age < 2)
            if len(lines) + len(rows) > height:
                return lines
            lines = rows + lines
    return lines
