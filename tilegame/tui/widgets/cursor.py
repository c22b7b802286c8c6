"""The piece that the player has picked up, and where it hovers."""

from functools import lru_cache

from ai.core.features import transitions
from tilegame.engine.bitboard import SIZE, each_cell, union
from tilegame.engine.position import Move, Position
from tilegame.engine.rules import SLOTS


@lru_cache(maxsize=8)
def snug_places(position: Position, slot: int) -> list[Move]:
    """Those that clear most lines first, and then those that touch most walls and tiles."""

    def looseness(move: Move) -> tuple[int, int]:
        edges = transitions(union(position.board, position.covered_by(move)))
        return -position.lines_cleared_by(move)[1], edges

    return sorted(places_in_order(position, slot), key=looseness)


def places_in_order(position: Position, slot: int) -> list[Move]:
    return [Move(slot, *divmod(cell, SIZE)) for cell in each_cell(position.fits(slot))]


class PieceCursor:
    def __init__(self, gives_nothing_away: bool = False) -> None:
        """In a puzzle, a piece that started on a good place would give the answer away."""
        self.move: Move | None = None
        self._gives_nothing_away = gives_nothing_away
        self._stepping = False
        self._near = SIZE // 2 - 1, SIZE // 2 - 1

    def pick(self, position: Position, slot: int) -> bool:
        """Start near where the last piece was. Returns False if it fits nowhere."""
        starts = places_in_order(position, slot)
        if not starts:
            return False
        if self._gives_nothing_away:
            piece = position.piece(slot)
            rows = range(SIZE - piece.height + 1)
            cols = range(SIZE - piece.width + 1)
            everywhere = [Move(slot, row, col) for row in rows for col in cols]
            starts = [move for move in everywhere if move not in starts] or everywhere
        row, col = self._near
        self.set(min(starts, key=lambda move: (move.row - row) ** 2 + (move.col - col) ** 2))
        return True

    def pick_next(self, position: Position, direction: int = 1) -> None:
        """Skips the pieces that fit nowhere."""
        if self.move:
            first = self.move.slot + direction
        else:
            first = 0 if direction > 0 else SLOTS - 1
        for step in range(SLOTS):
            if self.pick(position, (first + direction * step) % SLOTS):
                return

    def nudge(self, position: Position, down: int, across: int) -> None:
        if self.move is None:
            self.pick_next(position)
        else:
            self._hover(position, self.move.slot, self.move.row + down, self.move.col + across)

    def step_snug(self, position: Position, direction: int = 1) -> None:
        """Go through the piece's legal places, from the snuggest on."""
        if self.move is None:
            self.pick_next(position)
        move = self.move
        if move is None:
            return
        order = places_in_order if self._gives_nothing_away else snug_places
        places = order(position, move.slot)
        if self._stepping and move in places:
            index = places.index(move) + direction
        elif direction < 0:
            index = -1
        else:
            index = 1 if move == places[0] else 0
        self.set(places[index % len(places)])
        self._stepping = True

    def point_at(self, position: Position, row: int, col: int) -> None:
        """Hold the piece by its middle."""
        if self.move:
            piece = position.piece(self.move.slot)
            top = row - (piece.height - 1) // 2
            left = col - (piece.width - 1) // 2
            self._hover(position, self.move.slot, top, left)

    def set(self, move: Move | None) -> None:
        self.move = move
        self._stepping = False
        if move:
            self._near = move.row, move.col

    def _hover(self, position: Position, slot: int, row: int, col: int) -> None:
        piece = position.piece(slot)
        lowest = SIZE - piece.height
        rightmost = SIZE - piece.width
        self.set(Move(slot, max(0, min(row, lowest)), max(0, min(col, rightmost))))
