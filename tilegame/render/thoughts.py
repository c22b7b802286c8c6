"""What an agent is thinking: its best moves, its plan, or a bandit's arms."""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle
from statistics import median

from ai.agent import BanditReport
from ai.evaluation.race import Snapshot
from tilegame.engine.notation import counted, describe
from tilegame.engine.position import Move, Position
from tilegame.io.plots import COLOURS, LOWEST_SCORE
from tilegame.render.bars import draw_bars, spans
from tilegame.render.charts import Curve, Scale, draw_plot
from tilegame.render.lines import Lines, heading, styled, wrapped
from tilegame.render.plan import plan_in_words
from tilegame.render.style import RenderStyle

Size = tuple[int, int]

_MOVE_WIDTH = 21
_NAME_WIDTH = 10
_SHADES = " ░▒▓█"
_LEAST_PLOT = 4
_LEVEL_LABEL = 24
"""The axis, and the room that the baselines' names need."""


def record_line(snapshot: Snapshot) -> str:
    """Of the games that it has finished."""
    if snapshot.mean is None:
        return "its first game"
    mean = f"over {snapshot.mean:,.0f}" if snapshot.cut_short else f"{snapshot.mean:,.0f}"
    return f"mean {mean} in {counted(snapshot.games, 'game')}, best {snapshot.best:,}"


def draw_thoughts(snapshot: Snapshot, size: Size, style: RenderStyle) -> Lines:
    width, height = size
    position = snapshot.position
    values, plan, bandit = snapshot.explanation
    if position.over:
        return [heading("Game over", width, style), *wrapped("No piece fits.", width, style.bad)]
    if bandit:
        return draw_arms(bandit, size, style)
    if values:
        bars = _best_moves(position, values, (width, height - 1), style)
        return [heading("Its best moves", width, style, "and their values"), *bars]
    if plan:
        steps = wrapped("\n".join(plan_in_words(position, plan)), width, style.accent)
        return [heading("Its plan", width, style), *steps]
    choice = f"It rates none of its {counted(len(position.legal_moves()), 'legal move')}."
    return [heading("Its moves", width, style), *wrapped(choice, width, style.muted)]


def _best_moves(
    position: Position, values: Mapping[Move, float], size: Size, style: RenderStyle
) -> Lines:
    """A bar is how far a move stands above the middling one."""
    width, height = size
    finite = {move: value for move, value in values.items() if math.isfinite(value)}
    # Equal pieces give two moves one name. The better comes later, and so stands for both.
    worst_first = sorted(finite, key=finite.__getitem__)
    by_name = {describe(position, move): finite[move] for move in worst_first}
    best = sorted(by_name.items(), key=lambda item: -item[1])[:height]
    if not best:
        return []
    top = best[0][1]
    floor = min(median(finite.values()), best[-1][1])
    room = max(1, width - _MOVE_WIDTH - 7)
    lines = []
    for place, (name, value) in enumerate(best):
        share = (value - floor) / (top - floor) if top > floor else 1
        bar = "▆" * max(1, round(share * room))
        lines.append(
            [
                styled(f"{name:<{_MOVE_WIDTH}}", bold=place == 0),
                styled(f"{bar:<{room}}", style.warning if place == 0 else style.accent),
                styled(f"{value:>7.2f}"[:7], style.muted),
            ]
        )
    return lines


def draw_arms(report: BanditReport, size: Size, style: RenderStyle) -> Lines:
    """Why it chose this arm, and each arm's pulls, mean and bonus."""
    width, height = size
    room = max(1, width - _NAME_WIDTH - 6)
    sums = [
        arm.mean + max(0, arm.bonus) for arm in report.arms if arm.pulls and arm.bonus < math.inf
    ]
    top = max([0.001, *sums])
    bars = []
    for number, arm in enumerate(report.arms):
        pulls = str(arm.pulls) if arm.pulls < 10_000 else f"{arm.pulls // 1000}k"
        mean = round(room * arm.mean / top)
        whole = room if math.isinf(arm.bonus) else round(room * (arm.mean + arm.bonus) / top)
        label = styled(f"{arm.name[:9]:<{_NAME_WIDTH}}{pulls:>5} ", bold=number == report.pick)
        bars.append(
            [label, styled("▆" * mean, style.accent), styled("░" * (whole - mean), style.warning)]
        )
    title = heading(
        "Explores" if report.exploring else "Exploits", width, style, "pulls ▆ mean ░ bonus"
    )
    why = wrapped(report.why, width, style.warning)
    if 1 + len(bars) + len(why) > height:
        why = []
    return [title, *bars, *why]


def draw_choices(history: Sequence[BanditReport], size: Size, style: RenderStyle) -> Lines:
    """For each arm, how its share of the pulls has moved."""
    width, _ = size
    if len(history) < 2:
        return []
    lines = [heading("Its choices", width, style, f"over {history[-1].pulls:,} pulls")]
    columns = spans(len(history) - 1, width - _NAME_WIDTH)
    for number, (arm, colour) in enumerate(zip(history[-1].arms, cycle(COLOURS), strict=False)):
        shades = ""
        for span in columns:
            before = history[span.start]
            after = history[span.stop]
            own_pulls = after.arms[number].pulls - before.arms[number].pulls
            share = own_pulls / (after.pulls - before.pulls)
            shades += _SHADES[math.ceil(share * (len(_SHADES) - 1))]
        lines.append([styled(f"{arm.name[:9]:<{_NAME_WIDTH}}", colour), styled(shades, colour)])
    return lines


def draw_means(history: Sequence[BanditReport], size: Size, style: RenderStyle) -> Lines:
    width, height = size
    if len(history) < 2 or height <= _LEAST_PLOT:
        return []
    curves = []
    for number, (arm, colour) in enumerate(zip(history[-1].arms, cycle(COLOURS), strict=False)):
        tried = [report for report in history if report.arms[number].pulls]
        means = [report.arms[number].mean for report in tried]
        mark = "" if style.colour else arm.name[0]
        curves.append(Curve([report.pulls for report in tried], means, colour, mark))
    highest = max([0.1, *(mean for curve in curves for mean in curve.ys)])
    scale = Scale(0, highest, number_format=".2f")
    plot = draw_plot(curves, (width, height - 1), history[-1].pulls, scale, style)
    return [heading("Its arms' means", width, style, "pull by pull"), *plot]


def draw_games(
    snapshot: Snapshot, baselines: Mapping[str, float], size: Size, style: RenderStyle
) -> Lines:
    """Its latest scores with the game in play last, beside the baselines' means."""
    width, height = size
    scores = list(snapshot.scores)
    if not snapshot.position.over:
        scores.append(snapshot.position.score)
    scores = scores[-max(1, (width - _LEVEL_LABEL) // 2) :]
    scale = Scale(LOWEST_SCORE, 1.5 * max([*scores, *baselines.values()]), log=True)
    bars = draw_bars(scores, (width, height - 1), scale, style, 2, [len(scores) - 1], baselines)
    return [heading("Game by game", width, style, "log scale"), *bars]
