"""Danger: the exact chance that a fresh hand cannot be placed in full on a board."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilegame.engine.bitboard import Bitboard, any_cell, clear_lsb, lsb, union
from tilegame.engine.deal import Deal, piece_chances
from tilegame.engine.pieces import PIECE_IDS, PIECES
from tilegame.engine.rules import covered, fits, place
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable, lowest_bit, table

_ALL_PIECES = (1 << PIECE_IDS) - 2

# Every piece can be cut out of one of these: square3, h5 and v5.
_OUTSIZE = [p.id for p in PIECES if not any(set(p.cells) < set(other.cells) for other in PIECES)]
_OUTSIZE_COUNT = len(_OUTSIZE)
_outsize = table(reversed(_OUTSIZE))


class DangerWorkspace(NamedTuple):
    chances: NDArray[np.float64]
    unplaced: NDArray[np.int64]
    """Scratch space. Bit c of [a, b] is cleared once some order places the pieces a, b and c."""


def danger_workspace(deal: Deal) -> DangerWorkspace:
    return DangerWorkspace(
        np.array(piece_chances(deal)), np.zeros((PIECE_IDS, PIECE_IDS), np.int64)
    )


@kernel
def danger(board: Bitboard, workspace: DangerWorkspace) -> float:
    if _room_for_any_hand(board):
        return 0.0
    for first in range(PIECE_IDS):
        for second in range(PIECE_IDS):
            workspace.unplaced[first, second] = _ALL_PIECES
    for first in range(1, PIECE_IDS):
        cells = fits(board, first)
        while any_cell(cells):
            after, _ = place(board, first, lsb(cells))
            cells = clear_lsb(cells)
            for second in range(1, PIECE_IDS):
                if workspace.unplaced[first, second]:
                    _strike_completions(after, first, second, workspace.unplaced)
    return _chance_of_unplaced(workspace)


@jitable
def _chance_of_unplaced(workspace: DangerWorkspace) -> float:
    total = 0.0
    for first in range(1, PIECE_IDS):
        for second in range(1, PIECE_IDS):
            thirds = workspace.unplaced[first, second]
            while thirds:
                total += (
                    workspace.chances[first]
                    * workspace.chances[second]
                    * workspace.chances[lowest_bit(thirds)]
                )
                thirds &= thirds - 1
    return min(total, 1.0)


@jitable
def _room_for_any_hand(board: Bitboard) -> bool:
    """A shortcut that settles most boards: any three outsize pieces fit at once, with no clear."""
    for first in range(_OUTSIZE_COUNT):
        for second in range(first, _OUTSIZE_COUNT):
            for third in range(second, _OUTSIZE_COUNT):
                if not _fit_together(board, _outsize(first), _outsize(second), _outsize(third)):
                    return False
    return True


@jitable
def _fit_together(board: Bitboard, first: int, second: int, third: int) -> bool:
    firsts = fits(board, first)
    while any_cell(firsts):
        with_first = union(board, covered(first, lsb(firsts)))
        firsts = clear_lsb(firsts)
        seconds = fits(with_first, second)
        while any_cell(seconds):
            if any_cell(fits(union(with_first, covered(second, lsb(seconds))), third)):
                return True
            seconds = clear_lsb(seconds)
    return False


@jitable
def _strike_completions(
    board: Bitboard, first: int, second: int, unplaced: NDArray[np.int64]
) -> None:
    cells = fits(board, second)
    while any_cell(cells) and unplaced[first, second]:
        after, _ = place(board, second, lsb(cells))
        cells = clear_lsb(cells)
        thirds = unplaced[first, second]
        while thirds:
            third = lowest_bit(thirds)
            thirds = thirds & (thirds - 1)
            if any_cell(fits(after, third)):
                _strike(unplaced, first, second, third)
                _strike(unplaced, first, third, second)
                _strike(unplaced, second, third, first)


@jitable
def _strike(unplaced: NDArray[np.int64], one: int, other: int, third: int) -> None:
    unplaced[one, other] &= ~(1 << third)
    unplaced[other, one] &= ~(1 << third)
