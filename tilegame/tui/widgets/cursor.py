"""The piece that the player has picked up, and where it hovers."""

from functools import lru_cache

from ai.core.features import transitions
from tilegame.engine.bitboard import SIZE, any_cell, each_cell, union
from tilegame.engine.position import Move, Position
from tilegame.engine.rules import SLOTS


@lru_cache(maxsize=8)
def snug_places(position: Position, slot: int) -> list[Move]:
    """Those that clear most lines first, and then those that touch most walls and tiles."""

    def looseness(move: Move) -> tuple[int, int]:
        edges = transitions(union(position.board, position.covered_by(move)))
        return -position.lines_cleared_by(move)[1], edges

    return sorted(
        (Move(slot, *divmod(cell, SIZE)) for cell in each_cell(position.fits(slot))), key=looseness
    )


class PieceCursor:
    def __init__(self) -> None:
        self.move: Move | None = None
        self._stepping = False
        self._near = SIZE // 2 - 1, SIZE // 2 - 1

    def pick(self, position: Position, slot: int) -> bool:
        """Start on the nearest cell where the piece fits. Returns False if there is none."""
        places = [divmod(cell, SIZE) for cell in each_cell(position.fits(slot))]
        if places:
            row, col = self._near
            self.set(
                Move(slot, *min(places, key=lambda at: (at[0] - row) ** 2 + (at[1] - col) ** 2))
            )
        return bool(places)

    def pick_next(self, position: Position, direction: int = 1) -> None:
        """Skips the pieces that fit nowhere."""
        start = self.move.slot if self.move else -1 if direction > 0 else 0
        slots = ((start + direction * step) % SLOTS for step in range(1, SLOTS + 1))
        slot = next((slot for slot in slots if any_cell(position.fits(slot))), None)
        if slot is not None:
            self.pick(position, slot)

    def nudge(self, position: Position, down: int, across: int) -> None:
        if self.move is None:
            self.pick_next(position)
        else:
            self._hover(position, self.move.slot, self.move.row + down, self.move.col + across)

    def step_snug(self, position: Position, direction: int = 1) -> None:
        """Go through the piece's legal places, from the snuggest on."""
        if self.move is None:
            self.pick_next(position)
        if move := self.move:
            places = snug_places(position, move.slot)
            before_first = -1 if direction > 0 and move != places[0] else 0
            index = places.index(move) if self._stepping and move in places else before_first
            self.set(places[(index + direction) % len(places)])
            self._stepping = True

    def point_at(self, position: Position, row: int, col: int) -> None:
        """Hold the piece by its middle."""
        if self.move:
            piece = position.piece(self.move.slot)
            top, left = row - (piece.height - 1) // 2, col - (piece.width - 1) // 2
            self._hover(position, self.move.slot, top, left)

    def set(self, move: Move | None) -> None:
        self.move, self._stepping = move, False
        if move:
            self._near = move.row, move.col

    def _hover(self, position: Position, slot: int, row: int, col: int) -> None:
        piece = position.piece(slot)
        lowest, rightmost = SIZE - piece.height, SIZE - piece.width
        self.set(Move(slot, max(0, min(row, lowest)), max(0, min(col, rightmost))))
