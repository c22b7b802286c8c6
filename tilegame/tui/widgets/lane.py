"""One agent's part of the watch screen: its board, its hand and what it thinks."""

import math
from typing import TYPE_CHECKING

from textual.geometry import Region

from tilegame.tui.drawing.board import BoardPicture, board_size, largest_scale
from tilegame.tui.drawing.hand import draw_slots, slot_size
from tilegame.tui.drawing.lines import Lines, words
from tilegame.tui.drawing.look import Look
from tilegame.tui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from ai.bandit.player import BanditReport
    from ai.race import Glimpse

NOTES_WIDTH = 25
_NOTES_HEIGHT = 10


class Lane:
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

    def show(self, glimpse: "Glimpse", look: Look) -> None:
        position, step = glimpse.position, glimpse.last_step
        picture = BoardPicture(position, look)
        if glimpse.q_values:
            picture.heat(glimpse.q_values)
        elif glimpse.plan:
            picture.plan(glimpse.plan)
        elif step:
            picture.mark(step.before.covered_by(step.move))
        stage = "Game over" if position.over else f"Round {position.round:,}"
        name, _, source = glimpse.label.partition(" (")
        self.board.draw(picture.draw(self._scale, name, stage))
        self.hand.draw([line for slot in draw_slots(position, look) for line in slot])
        self.notes.draw(self._notes(glimpse, source.removesuffix(")"), look))

    def _notes(self, glimpse: "Glimpse", source: str, look: Look) -> Lines:
        mean = "-" if glimpse.mean is None else f"{glimpse.mean:,.0f}"
        games = f" of {glimpse.games:,}" if glimpse.games else ""
        lines = [
            [words("Score ", look.muted), words(f"{glimpse.position.score:,}", look.accent, True)],
            [words("Mean  ", look.muted), words(mean), words(games, look.muted)],
        ]
        if glimpse.bandit:
            return lines + _bandit_panel(glimpse.bandit, source, look)
        lines.append([words("Best  ", look.muted), words(f"{glimpse.best:,}")])
        lines += self.notes.wrap(source, look.muted)
        if glimpse.q_values:
            top = max(glimpse.q_values.values())
            key = f"Best Q-value: {top:.2f}\nA cell shows the best move over it, 0 to 9."
            lines += self.notes.wrap(key, look.warning)
        elif glimpse.plan:
            names = (glimpse.position.piece(move.slot) for move in glimpse.plan)
            lines += [[words(f"{n} {name}", look.warning)] for n, name in enumerate(names, 1)]
        return lines


def _bandit_panel(report: "BanditReport", policy: str, look: Look) -> Lines:
    picked = report.arms[report.pick].name
    lines = [
        [words(f"{'explores' if report.exploring else 'exploits'}: {picked}", look.warning, True)],
        [words(f"{policy[:8]:<9}pulls mean bonus", look.muted)],
    ]
    for number, arm in enumerate(report.arms):
        pulls = str(arm.pulls) if arm.pulls < 10_000 else f"{arm.pulls // 1000}k"
        bonus = "new" if math.isinf(arm.bonus) else f"{arm.bonus:.3f}"
        text = f"{arm.name[:9]:<9}{pulls:>5}{arm.mean:>5.2f}{bonus:>6}"
        lines.append([words(text, bold=number == report.pick)])
    return lines
