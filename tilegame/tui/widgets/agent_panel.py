"""One agent's part of the watch screen: its board, its hand and what it thinks."""

import math
from typing import TYPE_CHECKING

from textual.geometry import Region

from tilegame.render.board import BoardPicture, board_size, largest_scale
from tilegame.render.hand import draw_slots, slot_size
from tilegame.render.lines import Lines, styled
from tilegame.render.style import RenderStyle
from tilegame.tui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from ai.bandit.agent import BanditReport
    from ai.evaluation.race import Snapshot

NOTES_WIDTH = 25
_NOTES_HEIGHT = 10


class AgentPanel:
    def __init__(self) -> None:
        self.board, self.hand, self.notes = Canvas(), Canvas(), Canvas()
        self._scale = 1

    def arrange(self, room: Region) -> None:
        """The notes go beside the board or under it, whichever leaves the board larger."""
        hand_width, hand_height = slot_size(1)[0], 3 * slot_size(1)[1]
        if room.width < NOTES_WIDTH + hand_width + 1:
            hand_width = 0
        beside = largest_scale(room.width - hand_width - NOTES_WIDTH, room.height)
        under = largest_scale(room.width - hand_width, room.height - _NOTES_HEIGHT)
        self._scale = max(beside, under)
        width, height = board_size(self._scale)
        if beside > under:
            left = room.x + (room.width - width - hand_width - NOTES_WIDTH) // 2
            top = room.y + (room.height - height) // 2
            self.notes.put(left + width + hand_width, top + 1, NOTES_WIDTH, height - 1)
            hand_left = left + width
        else:
            column = max(width, NOTES_WIDTH + 1)
            left = room.x + (room.width - column - hand_width) // 2
            top = room.y + max(0, room.height - height - _NOTES_HEIGHT) // 2
            self.notes.put(left, top + height, column - 1, room.bottom - top - height)
            hand_left = left + column
        self.board.put(left, top, width, height)
        self.hand.put(hand_left, top, hand_width, min(hand_height, room.height))

    def show(self, snapshot: "Snapshot", style: RenderStyle) -> None:
        position, step = snapshot.position, snapshot.last_step
        picture = BoardPicture(position, style)
        if snapshot.q_values:
            picture.heat(snapshot.q_values)
        elif snapshot.plan:
            picture.plan(snapshot.plan)
        elif step:
            picture.mark(step.before.covered_by(step.move))
        stage = "Game over" if position.over else f"Round {position.round:,}"
        name, _, source = snapshot.label.partition(" (")
        self.board.draw(picture.draw(self._scale, name, stage))
        self.hand.draw([line for slot in draw_slots(position, style) for line in slot])
        self.notes.draw(self._notes(snapshot, source.removesuffix(")"), style))

    def _notes(self, snapshot: "Snapshot", source: str, style: RenderStyle) -> Lines:
        mean = "-" if snapshot.mean is None else f"{snapshot.mean:,.0f}"
        games = f" of {snapshot.games:,}" if snapshot.games else ""
        lines = [
            [
                styled("Score ", style.muted),
                styled(f"{snapshot.position.score:,}", style.accent, True),
            ],
            [styled("Mean  ", style.muted), styled(mean), styled(games, style.muted)],
        ]
        if snapshot.bandit:
            return lines + _bandit_panel(snapshot.bandit, source, style)
        lines.append([styled("Best  ", style.muted), styled(f"{snapshot.best:,}")])
        lines += self.notes.wrap(source, style.muted)
        if snapshot.q_values:
            top = max(snapshot.q_values.values())
            key = f"Best Q-value: {top:.2f}\nA cell shows the best move over it, 0 to 9."
            lines += self.notes.wrap(key, style.warning)
        elif snapshot.plan:
            names = (snapshot.position.piece(move.slot) for move in snapshot.plan)
            lines += [[styled(f"{n} {name}", style.warning)] for n, name in enumerate(names, 1)]
        return lines


def _bandit_panel(report: "BanditReport", policy: str, style: RenderStyle) -> Lines:
    picked = report.arms[report.pick].name
    lines = [
        [
            styled(
                f"{'explores' if report.exploring else 'exploits'}: {picked}", style.warning, True
            )
        ],
        [styled(f"{policy[:8]:<9}pulls mean bonus", style.muted)],
    ]
    for number, arm in enumerate(report.arms):
        pulls = str(arm.pulls) if arm.pulls < 10_000 else f"{arm.pulls // 1000}k"
        bonus = "new" if math.isinf(arm.bonus) else f"{arm.bonus:.3f}"
        text = f"{arm.name[:9]:<9}{pulls:>5}{arm.mean:>5.2f}{bonus:>6}"
        lines.append([styled(text, bold=number == report.pick)])
    return lines
