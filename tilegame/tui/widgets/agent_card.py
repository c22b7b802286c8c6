"""One of several agents in a race: its board, its score, and as much more as there is room for."""

from textual.geometry import Size

from ai.evaluation.race import Snapshot
from tilegame.engine.position import Move
from tilegame.engine.rules import SLOTS
from tilegame.render.board import BoardPicture, board_size, largest_scale
from tilegame.render.hand import draw_hand, largest_pitch, slot_size
from tilegame.render.lines import Lines, centred, fitted, side_by_side, styled, wrapped
from tilegame.render.thoughts import draw_games, draw_thoughts, record_line
from tilegame.tui.context import Context
from tilegame.tui.widgets.canvas import Canvas

LEAST_SIZE = 39, 11
_HAND_WIDTH = SLOTS * slot_size()[0]
_NOTES_HEIGHT = 10
_HEIGHT_FOR_BOTH = 18
"""The hand and the agent's thoughts."""
_WIDEST_NOTES = 60
_TALLEST_NOTES = 24


def heat_for_one_piece(snapshot: Snapshot, pieces_on: int) -> dict[Move, float]:
    """The values of the piece that it likes best, or of one so many further on."""
    values = snapshot.explanation.q_values
    if not values:
        return {}
    best_first = sorted(values, key=lambda move: -values[move])
    slots = list(dict.fromkeys(move.slot for move in best_first))
    slot = slots[pieces_on % len(slots)]
    return {move: value for move, value in values.items() if move.slot == slot}


def card_scale(size: Size) -> int:
    """Of its board. 0 if it does not fit at all."""
    if size.width < LEAST_SIZE[0] or size.height < LEAST_SIZE[1]:
        return 0
    return max(_scale_beside(size), _scale_under(size))


def _scale_beside(size: Size) -> int:
    return largest_scale(size.width - _HAND_WIDTH, size.height)


def _scale_under(size: Size) -> int:
    has_room = size.height >= board_size(1)[1] + _NOTES_HEIGHT
    return largest_scale(size.width - 1, size.height - _NOTES_HEIGHT) if has_room else 0


class AgentCard(Canvas):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._snapshot: Snapshot | None = None
        self._leads = False
        self._heat_piece: int | None = None

    def show(self, snapshot: Snapshot, leads: bool, heat_piece: int | None) -> None:
        """With a `heat_piece`, its values or its plan are laid over the board."""
        self._snapshot = snapshot
        self._leads = leads
        self._heat_piece = heat_piece
        self.repaint()

    def paint(self, width: int, height: int) -> Lines:
        snapshot = self._snapshot
        if snapshot is None:
            return []
        size = Size(width, height)
        scale = max(1, card_scale(size))
        board = self._board(snapshot, scale)[:height]
        board_width, board_height = board_size(scale)
        if _scale_under(size) == scale:
            across = min(width - 1, max(board_width, _HAND_WIDTH))
            notes = self._notes(snapshot, across, height - board_height)
            lines = centred(board, across, len(board)) + notes
        else:
            across = min(width - board_width - 2, _WIDEST_NOTES)
            rows = max(len(board), min(height - 1, _TALLEST_NOTES))
            lines = side_by_side([board, self._notes(snapshot, across, rows)], 1)
        return centred(lines, width, max(height, len(lines)))

    def _board(self, snapshot: Snapshot, scale: int) -> Lines:
        position = snapshot.position
        picture = BoardPicture(position, self.look)
        if self._heat_piece is None and snapshot.last_step:
            picture.mark(snapshot.last_step.before.covered_by(snapshot.last_step.move))
        elif self._heat_piece is not None and snapshot.explanation.q_values:
            picture.heat(heat_for_one_piece(snapshot, self._heat_piece))
        elif self._heat_piece is not None:
            picture.plan(snapshot.explanation.plan or ())
        stage = "game over" if position.over else f"round {position.round:,}"
        if self._leads:
            return picture.draw(scale, f"★ {snapshot.name}", stage, self.look.warning)
        return picture.draw(scale, snapshot.name, stage)

    def _notes(self, snapshot: Snapshot, width: int, height: int) -> Lines:
        """The most telling first, for as long as they fit."""
        style = self.look
        score = [
            styled("Score ", style.muted),
            styled(f"{snapshot.position.score:,}", style.accent, True),
        ]
        lines = [score, *wrapped(record_line(snapshot), width, style.muted)]
        source = wrapped(snapshot.source, width, style.muted)
        if width < _HAND_WIDTH:
            if snapshot.position.over:
                lines.append([styled("game over", style.bad)])
            return _filled_out(lines + source, width, height)

        pitch = largest_pitch(width, height // 3, style)
        hand_fits = len(lines) + slot_size(pitch)[1] <= height
        thoughts_come_first = snapshot.explanation.bandit or self._heat_piece is not None
        if hand_fits and (height >= _HEIGHT_FOR_BOTH or not thoughts_come_first):
            lines = draw_hand(snapshot.position, style, pitch, width) + lines
        if height - len(lines) > 2:
            lines += draw_thoughts(snapshot, (width, min(height - len(lines), 8)), style)
        else:
            lines += source
        if height - len(lines) > 4 and snapshot.games > 1:
            lines += draw_games(snapshot, {}, (width, height - len(lines)), style)
        return _filled_out(lines, width, height)


def _filled_out(lines: Lines, width: int, height: int) -> Lines:
    blank: Lines = [[]] * (height - len(lines))
    return [fitted(line, width) for line in lines[:height] + blank]
