"""The coach's reasons in real games, read back from their words and checked by the referee."""

import re
from collections import Counter
from functools import cache

import pytest

from ai.analysis.coach import DuelCoach, SoloCoach
from tests import referee
from tests.helpers import duelled, played
from tilegame.engine.pieces import PIECES

ROWS = "ABCDEFGHIJ"


def lines_named(text):
    """Each as its set of cells."""
    rows = [{(ROWS.index(r), c) for c in range(10)} for r in re.findall(r"row ([A-J])\b", text)]
    columns = [{(r, int(c) - 1) for r in range(10)} for c in re.findall(r"column (\d+)", text)]
    return rows + columns


def pieces_named(text):
    return [piece.name for piece in PIECES if piece.plain_name in text]


def filled(grid):
    return {(r, c) for r in range(10) for c in range(10) if grid[r][c]}


def places(grid, name):
    return len(referee.legal_moves(grid, [name]))


class Try:
    """A move, as the referee plays it."""

    def __init__(self, grid, name, row, col):
        self.before = grid
        self.name = name
        self.cells = {(row + r, col + c) for r, c in referee.SHAPES[name]}
        self.after = [line[:] for line in grid]
        referee.place(self.after, name, row, col)
        self.cleared = (filled(grid) | self.cells) - filled(self.after)

    @classmethod
    def of(cls, position, move):
        return cls(referee.grid_of(position.rows), position.piece(move.slot).name, *move[1:])

    def elsewhere(self):
        moves = referee.legal_moves(self.before, [self.name])
        tries = [Try(self.before, self.name, row, col) for _, row, col in moves]
        return [other for other in tries if other.cells != self.cells]


def tries_of(position, moves):
    for move in moves:
        yield Try.of(position, move)
        position = position.after(move)


def can_clear(grid, names, line):
    moves = referee.legal_moves(grid, names)
    return any(line <= Try(grid, names[slot], row, col).cleared for slot, row, col in moves)


def is_true_hint(reason, first, later):
    lines = lines_named(reason.text)
    named = pieces_named(reason.text)
    number = re.search(r"(\d+) (cells? from|places? open)", reason.text)
    match reason.kind:
        case "clears":
            makes_room = [
                n for n in named if places(first.after, n) and not places(first.before, n)
            ]
            return set().union(*lines) == first.cleared and bool(named) == bool(makes_room)
        case "sets up":
            return all(
                line & first.cells and any(line <= each.cleared for each in later) for line in lines
            )
        case "only place":
            return not first.elsewhere()
        case "keeps room":
            kept = [name for name in named if places(first.after, name)]
            return any(not places(each.after, n) for n in kept for each in first.elsewhere())
        case "builds":
            [line] = lines
            return line & first.cells and len(line - filled(first.after)) == int(number[1])
        case "keeps open":
            [name] = named
            fewest = min(places(each.after, name) for each in first.elsewhere())
            return fewest < places(first.after, name) == int(number[1])
    return reason.kind == "other"


def is_true_fault(reason, own, best, rest):
    """`own` and `best` are the two ways to play the hand, and `rest` the pieces left."""
    lines = lines_named(reason.text)
    named = pieces_named(reason.text)
    ever_cleared = [line for line in lines if any(line <= each.cleared for each in own)]
    match reason.kind:
        case "missed line":
            return lines and not ever_cleared and all(line <= best[0].cleared for line in lines)
        case "stuck" | "order":
            return not referee.can_place_all(own[0].after, rest) and len(best) == len(rest) + 1
        case "hole":
            row, col = re.search(r"([A-J])(\d+)", reason.text).groups()
            row = ROWS.index(row)
            col = int(col) - 1
            around = {(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)}
            around = {cell for cell in around if min(cell) >= 0 and max(cell) < 10}
            is_hole = around <= filled(own[0].after) and not own[0].after[row][col]
            return is_hole and (around & own[0].cells or (row, col) in own[0].cleared)
        case "lost line":
            could = all(any(line <= each.cleared for each in best) for line in lines)
            return lines and could and not ever_cleared
        case "early clear":
            at_once = any(set().union(*lines) == each.cleared for each in best)
            return len(lines) > 1 and at_once and ever_cleared == lines
        case "no room" | "less room" if "once the hand is played" in reason.text:
            [name] = named
            ours = re.search(r"leaves (\d+|no)", reason.text)[1].replace("no", "0")
            theirs = re.search(r"keeps (\d+)", reason.text)[1]
            found = places(own[-1].after, name), places(best[-1].after, name)
            return found == (int(ours), int(theirs)) and found[0] < found[1]
        case "no room":
            [name] = named
            had_room = places(own[0].before, name) and places(best[0].after, name)
            return had_room and not places(own[0].after, name)
    return reason.kind == "other"


@cache
def real_steps():
    games = [played(agent, seed, 45) for agent in ("random", "greedy") for seed in range(14)]
    return [step for game in games for step in game.steps()]


def test_every_hint_is_true_and_the_moves_own_doing():
    coach = SoloCoach("classic")
    kinds = Counter()
    for step in real_steps():
        plan = coach.advise(step.before).moves
        reason = coach.explain(step.before, plan)
        first, *later = tries_of(step.before, plan)
        assert is_true_hint(reason, first, later), (step.before, plan, reason.text)
        kinds[reason.kind] += 1
    assert len(kinds) >= 6 and kinds["other"] < 0.15 * kinds.total()


def test_every_fault_is_true_and_the_moves_own_doing():
    coach = SoloCoach("classic")
    kinds = Counter()
    for step in real_steps():
        before, move, _ = step
        verdict = coach.verdict(step)
        if verdict.reason:
            after = before.after(move)
            own = list(tries_of(before, [move, *coach.advise(after).moves]))
            best = list(tries_of(before, [verdict.best_move, *verdict.then]))
            rest = [piece.name for piece in after.pieces if piece]
            assert is_true_fault(verdict.reason, own, best, rest), (before, move, verdict)
            if best[0].cleared and not any(each.cleared for each in own):
                assert verdict.reason.text.startswith("misses")
            kinds[verdict.reason.kind] += 1
    assert len(kinds) >= 6 and kinds["other"] < 0.15 * kinds.total()


def names_in(hand_pieces):
    return [piece.name for piece in hand_pieces if piece]


@pytest.mark.parametrize("seed", range(3))
def test_what_a_duels_coach_says_of_lines_is_true(seed):
    coach = DuelCoach(6)
    checked = 0
    for step in duelled("random", "greedy", seed, 6).steps():
        before = step.before
        theirs = names_in(before._replace(hand=before.opponent_hand).pieces)
        verdict = coach.verdict(step)
        hint = coach.advise(before).moves
        for reason, move in ((verdict.reason, step.move), (coach.explain(before, hint), hint[0])):
            if reason is None:
                continue
            own = Try.of(before, move)
            for line in lines_named(reason.text):
                checked += 1
                match reason.kind:
                    case "gift":
                        assert can_clear(own.after, theirs, line)
                    case "stops":
                        assert can_clear(own.before, theirs, line)
                        assert not can_clear(own.after, theirs, line)
                    case "clears":
                        assert line <= own.cleared
                    case "missed line":
                        assert line <= Try.of(before, verdict.best_move).cleared
                        assert not line <= own.cleared
                    case "sets up":
                        assert can_clear(own.after, names_in(before.after(move).pieces), line)
                        assert not can_clear(own.after, theirs, line)
    assert checked
