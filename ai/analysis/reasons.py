"""Why a move is worse than another, or why a hint is good, worked out from the boards."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate
from typing import NamedTuple

from ai.core.features import transitions
from tilegame.engine.bitboard import (
    NO_CELLS,
    Bitboard,
    any_cell,
    complement,
    each_cell,
    intersection,
    lsb,
    neighbours,
    popcount,
    union,
    without,
)
from tilegame.engine.duel import other_side
from tilegame.engine.notation import (
    cell_name,
    counted,
    describe,
    hand_in_words,
    in_words,
    line_names,
    lines_in,
)
from tilegame.engine.pieces import Piece, piece_named
from tilegame.engine.position import Move, Position
from tilegame.engine.rules import can_place_all, covered, fits

HABITS = {
    "order": "playing the hand in an order that leaves a piece stuck",
    "stuck": "taking the place that another piece of the hand needed",
    "missed line": "passing up lines that could be cleared",
    "no room": "leaving no room for the big pieces",
    "hole": "walling off single cells",
    "lost line": "spoiling a line that the rest of the hand could clear",
    "less room": "breaking up the open space",
    "ragged": "leaving ragged edges",
    "early clear": "clearing lines one at a time",
    "gift": "leaving a line for the opponent to clear",
    "no block": "letting the opponent place a piece that could be blocked",
    "other": "placing pieces where they help no line along",
}
"""Each kind of reason for a mistake, as a habit."""

_BIG = [piece_named(name) for name in ("square3", "h5", "v5")]


class Reason(NamedTuple):
    kind: str
    text: str
    """What the move does, to follow "it"."""
    cells: Bitboard


class _Line:
    """A way to play out a hand: a move, and the best moves after it."""

    def __init__(self, before: Position, moves: Sequence[Move]) -> None:
        positions = list(accumulate(moves, Position.after, initial=before))
        self.after, self.end = positions[1], positions[-1]
        self.piece, self.covered = before.piece(moves[0].slot), before.covered_by(moves[0])
        self.clears = [p.lines_cleared_by(m)[0] for p, m in zip(positions, moves, strict=False)]
        self.lines = [name for cells in self.clears for name in line_names(cells)]


def _room(board: Bitboard, piece: Piece) -> Bitboard:
    """The cells that the piece could lie on."""
    places = (covered(piece.id, cell) for cell in each_cell(fits(board, piece.id)))
    return reduce(union, places, NO_CELLS)


def _holes(board: Bitboard) -> Bitboard:
    """The free cells that have no free neighbour."""
    return without(complement(board), neighbours(complement(board)))


def _names(cells: Bitboard) -> str:
    return in_words(line_names(cells))


def _missed(own: _Line, cleared: Bitboard, kind: str, text: str) -> Iterator[Reason]:
    """Those of the cleared lines that the player's own moves do not clear."""
    lines = {name: cells for name, cells in lines_in(cleared).items() if name not in own.lines}
    if lines:
        yield Reason(kind, text.format(in_words(list(lines))), reduce(union, lines.values()))


def why_worse(before: Position, played: Sequence[Move], better: Sequence[Move]) -> Reason:
    """Each list is a move and the best way to go on from it."""
    return next(_faults(before, played[0], _Line(before, played), _Line(before, better)))


def _faults(before: Position, move: Move, own: _Line, best: _Line) -> Iterator[Reason]:
    """The gravest first."""
    if own.end.hand and not best.end.hand:
        yield _why_stuck(before, move, own, best)
    if len(best.lines) > len(own.lines):
        yield from _missed(own, best.clears[0], "missed line", "misses {}")
    if own.end.score + 10 <= best.end.score and len(own.lines) == len(best.lines) > 1:
        together = max(best.clears, key=popcount)
        yield Reason("early clear", f"splits up {_names(together)}, worth more at once", together)
    for piece in _BIG:
        room = _room(best.after.board, piece)
        if any_cell(room) and not any_cell(fits(own.after.board, piece.id)):
            yield Reason("no room", f"leaves no room for the {piece.plain_name}", room)
    holes = without(_holes(own.after.board), union(_holes(before.board), _holes(best.after.board)))
    if any_cell(holes):
        yield Reason("hole", f"walls off a single cell, {cell_name(lsb(holes))}", holes)
    if len(best.lines) > len(own.lines):
        for cells in best.clears:
            yield from _missed(own, cells, "lost line", "gives up {}, which this hand could clear")
    for piece in _BIG:
        ours, theirs = (popcount(fits(line.end.board, piece.id)) for line in (own, best))
        if theirs >= max(1, 2 * ours):
            lost = without(_room(best.end.board, piece), _room(own.end.board, piece))
            places = counted(ours, "place") if ours else "no room"
            text = f"leaves {places} for a later {piece.plain_name} once the hand is played"
            yield Reason("less room" if ours else "no room", f"{text}, against {theirs}", lost)
    if transitions(own.end.board) > transitions(best.end.board):
        edge = without(neighbours(own.covered), own.after.board)
        yield Reason("ragged", "leaves a more ragged edge, which fewer pieces fit against", edge)
    yield Reason("other", "does less to build the next lines", own.covered)


def _why_stuck(before: Position, move: Move, own: _Line, best: _Line) -> Reason:
    others = (before.after(m) for m in before.legal_moves() if m.slot == move.slot)
    if not any(can_place_all(after.board, after.hand) for after in others):
        text = f"cannot place the hand in this order: the {best.piece.plain_name} can go first"
        return Reason("order", text, best.covered)
    left = hand_in_words(own.end.hand)
    return Reason("stuck", f"leaves no way to place the {left} as well", own.covered)


def why_worse_in_duel(
    before: Position, played: Move, better: Move, reply: Move | None = None
) -> Reason:
    """`reply` is the opponent's best answer to the move played."""
    own, best = _Line(before, [played]), _Line(before, [better])
    if len(best.lines) > len(own.lines):
        return next(_missed(own, best.clears[0], "missed line", "misses {}"))
    gift, lesser_gift = (_best_clear(other_side(line.after)) for line in (own, best))
    if popcount(gift) > popcount(lesser_gift):
        return Reason("gift", f"lets the opponent clear {_names(gift)}", gift)
    for piece in filter(None, own.after.pieces):
        room = _room(best.after.board, piece)
        was_played = piece not in best.after.pieces
        if (was_played or any_cell(room)) and not any_cell(fits(own.after.board, piece.id)):
            text = f"leaves no room for your own {piece.plain_name}"
            return Reason("stuck", text, best.covered if was_played else room)
    for piece in filter(None, before.opponent_pieces):
        room = _room(own.after.board, piece)
        if any_cell(room) and not any_cell(fits(best.after.board, piece.id)):
            text = f"leaves room for the opponent's {piece.plain_name}, which could be blocked"
            return Reason("no block", text, room)
    threat = _best_clear(best.after)
    if popcount(threat) > popcount(_best_clear(own.after)):
        return Reason("lost line", f"does not set up {_names(threat)} for your next piece", threat)
    if reply:
        seen = other_side(own.after)
        return Reason(
            "other", f"allows a strong reply, {describe(seen, reply)}", seen.covered_by(reply)
        )
    return Reason("other", "leaves a board that suits the opponent's next turn", own.covered)


def _best_clear(position: Position) -> Bitboard:
    clears = (position.lines_cleared_by(move)[0] for move in position.legal_moves())
    return max(clears, key=popcount, default=NO_CELLS)


def why_good(before: Position, plan: Sequence[Move]) -> Reason:
    """The reason for the first move of a plan."""
    line = _Line(before, plan)
    if any_cell(line.clears[0]):
        freed = (
            piece.plain_name
            for piece in (*filter(None, line.after.pieces), *_BIG)
            if any_cell(fits(line.after.board, piece.id)) > any_cell(fits(before.board, piece.id))
        )
        gain = next((f", which makes room for the {name}" for name in freed), "")
        return Reason("clears", f"clears {_names(line.clears[0])}{gain}", line.clears[0])
    for move, cells in zip(plan, line.clears, strict=True):
        if any_cell(intersection(cells, line.covered)):
            text = f"sets up {_names(cells)} for the {describe(before, move)}"
            return Reason("sets up", text, cells)
    others = [before.after(m).board for m in before.legal_moves() if m.slot == plan[0].slot]
    if len(others) == 1:
        return Reason("only place", "is the only place where this piece fits", line.covered)
    for piece in (*filter(None, line.after.pieces), *_BIG):
        room = _room(line.after.board, piece)
        if any_cell(room) and not all(any_cell(fits(board, piece.id)) for board in others):
            which = (
                "a later"
                if piece not in line.after.pieces
                else "the other"
                if piece == line.piece
                else "the"
            )
            return Reason("keeps room", f"keeps room for {which} {piece.plain_name}", room)
    if transitions(line.after.board) <= min(map(transitions, others)):
        return Reason("snug", "is as snug as this piece can fit", line.covered)
    room = _room(line.end.board, _BIG[0])
    if any_cell(room):
        return Reason("open space", "keeps the open space in one piece, with room for a 3×3", room)
    return Reason("other", "fits best with the rest of the hand", line.covered)
