"""One agent's panel on the watch screen: its board, its hand and what it thinks."""

import math
from typing import NamedTuple

from ai.agent import BanditReport
from ai.evaluation.race import Snapshot
from tilegame.engine.notation import counted
from tilegame.engine.position import Move
from tilegame.render.board import BoardPicture, board_size, largest_scale
from tilegame.render.charts import draw_bars
from tilegame.render.hand import draw_bare_hand, draw_slots, slot_size
from tilegame.render.lines import Lines, centred, fitted, side_by_side, styled, width_of, wrapped
from tilegame.render.plan import plan_in_words
from tilegame.render.style import RenderStyle

NOTES_WIDTH, _NOTES_HEIGHT, _WIDE_NOTES_HEIGHT = 25, 8, 6
_HAND_WIDTH, _HAND_HEIGHT = 3 * slot_size(1)[0], slot_size(1)[1]


class View(NamedTuple):
    thoughts: bool = False
    heat_piece: int = 0
    """How many pieces on from the agent's own choice the heat map is for."""


def _scales(width: int, height: int) -> tuple[int, int]:
    """With the notes beside the board, and under it. 0 if that does not fit."""
    notes_height = _WIDE_NOTES_HEIGHT if width >= 2 * NOTES_WIDTH + 2 else _NOTES_HEIGHT
    rooms = (
        (width - NOTES_WIDTH - 1, height),
        (width * (width >= NOTES_WIDTH), height - notes_height),
    )
    least_width, least_height = board_size(1)
    beside, under = (
        largest_scale(w, h) * (w >= least_width and h >= least_height) for w, h in rooms
    )
    return beside, under


def panel_scale(width: int, height: int) -> int:
    return max(_scales(width, height))


def draw_panel(
    snapshot: Snapshot, leads: bool, view: View, size: tuple[int, int], style: RenderStyle
) -> Lines:
    (width, height), position = size, snapshot.position
    beside, under = _scales(width, height)
    scale, heat = max(beside, under, 1), _heat_for_one_piece(snapshot, view)
    picture, plan, step = (
        BoardPicture(position, style),
        snapshot.explanation.plan,
        snapshot.last_step,
    )
    if heat:
        picture.heat(heat)
    elif view.thoughts and plan:
        picture.plan(plan)
    elif step:
        picture.mark(step.before.covered_by(step.move))
    name, frame = f"{'★ ' * leads}{snapshot.name}", style.warning if leads else None
    stage = "game over" if position.over else f"round {position.round:,}"
    if view.thoughts and plan:
        board = picture.draw_labelled(scale, f"{name} · {stage}", frame)
    else:
        board = picture.draw(scale, name, stage, frame)
    slots = draw_slots(position, style, next(iter(heat)).slot if heat else None)
    board_width, board_height = board_size(scale)
    if beside >= under:
        side = min(width - board_width - 2, 2 * _HAND_WIDTH), max(board_height, min(height, 19))
        notes = _notes(snapshot, leads, view, heat, slots, side, style)
        return centred(side_by_side([board, notes], 1), width, height)
    column = [line for slot in slots for line in slot]
    if width <= max(board_width, NOTES_WIDTH) + slot_size(1)[0] or height < len(column):
        column = []
    across = min(width - 1 - width_of(column), max(board_width, _HAND_WIDTH))
    room = across, min(height - board_height, 24)
    notes = _notes(snapshot, leads, view, heat, [] if column else slots, room, style)
    return centred(side_by_side([[*board, *notes], column]), width, height)


def _heat_for_one_piece(snapshot: Snapshot, view: View) -> dict[Move, float]:
    values = snapshot.explanation.q_values
    if not (view.thoughts and values):
        return {}
    slots = list(
        dict.fromkeys(move.slot for move in sorted(values, key=lambda move: -values[move]))
    )
    return {
        move: q for move, q in values.items() if move.slot == slots[view.heat_piece % len(slots)]
    }


def _notes(
    snapshot: Snapshot,
    leads: bool,
    view: View,
    heat: dict[Move, float],
    slots: list[Lines],
    size: tuple[int, int],
    style: RenderStyle,
) -> Lines:
    """The figures and the thoughts; then, as far as there is room, the hand and past scores."""
    (width, height), (_, plan, bandit) = size, snapshot.explanation
    two_columns = height <= _NOTES_HEIGHT and width >= 2 * NOTES_WIDTH + 2
    across = width // 2 - 1 if two_columns else width
    mean = (
        "-"
        if snapshot.mean is None
        else f"{'over ' * bool(snapshot.cut_short)}{snapshot.mean:,.0f}"
    )
    games = f" in {counted(snapshot.games, 'game')}" if snapshot.games else ""
    score = styled(f"{snapshot.position.score:,}", style.accent, True)
    figures = [
        [styled("Score ", style.muted), score, styled("  leads" * leads, style.warning, True)],
        [styled("Mean  ", style.muted), styled(mean), styled(games, style.muted)],
    ]
    thoughts: Lines = []
    if bandit:
        thoughts = _bandit_bars(bandit, across, style)
    elif heat:
        piece = snapshot.position.piece(next(iter(heat)).slot).plain_name
        best = max(heat.values())
        key = f"Where it wants the {piece}: 9 is best, 0 worst. Best Q-value {best:.2f}."
        thoughts = wrapped(key, across, style.warning)
    elif view.thoughts and plan:
        thoughts = wrapped("\n".join(plan_in_words(snapshot.position, plan)), across, style.warning)
    extra = [[styled("Best  ", style.muted), styled(f"{snapshot.best:,}")]]
    extra += wrapped(snapshot.source, across, style.muted)
    if two_columns:
        hand = draw_bare_hand(snapshot.position, style) if slots else []
        chart = thoughts or hand or _past_scores(snapshot, across, height, style)
        columns = [[fitted(line, across) for line in part] for part in (figures + extra, chart)]
        return [
            fitted(line, width) for line in [*side_by_side(columns, 1), *[[]] * height][:height]
        ]
    lines = [*figures, *extra[: max(0, height - len(figures) - len(thoughts))], *thoughts]
    hand = side_by_side(slots)
    if slots and width < _HAND_WIDTH:  # without the frames
        hand = centred(draw_bare_hand(snapshot.position, style), width, _HAND_HEIGHT - 1)
    if height - len(hand) >= max(len(lines), _NOTES_HEIGHT + 2):
        lines = [*hand, *lines]
    lines += _past_scores(snapshot, width, min(8, height - len(lines)), style)
    return [fitted(line, width) for line in [*lines, *[[]] * height][:height]]


def _past_scores(snapshot: Snapshot, width: int, height: int, style: RenderStyle) -> Lines:
    scores = snapshot.scores[-width:]
    if height < 3 or not scores:
        return []
    bars = draw_bars(
        [score / max(*scores, 1) for score in scores], [style.accent] * len(scores), height - 1
    )
    return [[styled("Its latest games", style.muted)], *bars]


def _bandit_bars(report: BanditReport, width: int, style: RenderStyle) -> Lines:
    picked, room = report.arms[report.pick].name, min(width, 50) - 15
    top = max(
        [
            0.001,
            *(
                arm.mean + max(0, arm.bonus)
                for arm in report.arms
                if arm.pulls and arm.bonus < math.inf
            ),
        ]
    )
    lines = [
        [
            styled(
                f"{'explores' if report.exploring else 'exploits'}: {picked}", style.warning, True
            )
        ],
        [
            styled("    pulls ", style.muted),
            styled("█ mean ", style.accent),
            styled("░ bonus", style.warning),
        ],
    ]
    for number, arm in enumerate(report.arms):
        pulls = str(arm.pulls) if arm.pulls < 10_000 else f"{arm.pulls // 1000}k"
        mean = round(room * arm.mean / top)
        whole = room if math.isinf(arm.bonus) else round(room * (arm.mean + arm.bonus) / top)
        label = styled(f"{arm.name[:9]:<9}{pulls:>5} ", bold=number == report.pick)
        lines.append(
            [label, styled("█" * mean, style.accent), styled("░" * (whole - mean), style.warning)]
        )
    return lines
