"""The coaches: for solo games by risk, for matches by points, and for duels by their search.

A move is as good as the best way to finish the hand after it. Later hands play no part, so bad
luck is never blamed on the player. A coach holds scratch space, so one thread at a time uses it.
"""

import math
from functools import reduce
from pathlib import Path

from ai.analysis.reasons import why_worse, why_worse_in_duel
from ai.analysis.risk import chance, load_model, risk_search
from ai.analysis.verdict import FATAL_LOSS, Advice, Verdict
from ai.core.plan import moves_of
from ai.core.weights import shipped_model
from ai.duel import agent as duel
from ai.planner.agent import match_objective
from ai.planner.beam_search import THOROUGH, BeamStage, Objective, Search, new_search, search_hand
from ai.planner.ntuple import look_up, shipped_network
from tilegame.engine.bitboard import CELL_COUNT
from tilegame.engine.deal import Deal
from tilegame.engine.duel import other_side
from tilegame.engine.game import Step
from tilegame.engine.position import Move, Position

_STAGES = (BeamStage(96, CELL_COUNT, math.inf),)
_SMALL_RISK = 0.003
"""Added to both risks when two moves are compared, since tripling a tiny risk hardly matters."""
_POINTS_A_LOSS = 10
_POINTS_A_ROUND = 25
_DUEL_SKILL = duel.BEST._replace(nodes=300_000)


def _plan(position: Position, search: Search) -> tuple[list[Move], Position]:
    """The best moves for what is left of the hand, and where they lead."""
    moves = moves_of(search_hand(position.board, position.hand, search)) if position.hand else []
    return moves, reduce(Position.after, moves, position)


class Solver:
    """The planner's plan for a hand, for a player who will follow it to the letter."""

    def __init__(self) -> None:
        self._search = new_search(shipped_network(), THOROUGH, Objective())

    def advise(self, position: Position) -> Advice:
        moves, end = _plan(position, self._search)
        return Advice(moves, not end.hand, 0.0)


class _HandCoach:
    _last: tuple[Position, Advice] | None = None

    def advise(self, position: Position) -> Advice:
        raise NotImplementedError

    def verdict(self, step: Step) -> Verdict:
        before, after = step.before, step.before.after(step.move)  # without the next hand
        best = self._last[1] if self._last and self._last[0] == before else self.advise(before)
        rest = self.advise(after)
        self._last = after, rest
        own = rest._replace(moves=[step.move, *rest.moves])
        best = own if own.cost <= best.cost + 1e-6 else best
        verdict = self._measured(Verdict(own.cost - best.cost, best.moves[0]), own, best)
        if not verdict.is_error:
            return verdict
        return verdict._replace(
            reason=why_worse(before, own.moves, best.moves), then=best.moves[1:]
        )

    def _measured(self, verdict: Verdict, own: Advice, best: Advice) -> Verdict:
        raise NotImplementedError


class SoloCoach(_HandCoach):
    def __init__(self, deal: Deal, model: Path | None = None) -> None:
        table = load_model(model or shipped_model("coach")).arrays[deal].copy()
        self._search = risk_search(table, _STAGES)

    def advise(self, position: Position) -> Advice:
        moves, end = _plan(position, self._search)
        if end.hand:
            return Advice(moves, False, 1e9, 1.0)
        risk = min(chance(look_up(self._search.network.risk, end.board)), 0.999)
        return Advice(moves, True, math.log((risk + _SMALL_RISK) / (1 - risk)), risk)

    def _measured(self, verdict: Verdict, own: Advice, best: Advice) -> Verdict:
        return verdict._replace(
            loss=min(verdict.loss, FATAL_LOSS),
            risk=own.risk,
            best_risk=best.risk,
            fatal=best.complete and not own.complete,
            forced=not best.complete,
        )


class MatchCoach(_HandCoach):
    def __init__(self, last_round: int) -> None:
        self._search = new_search(shipped_network(), _STAGES, Objective())
        self._last_round = last_round

    def advise(self, position: Position) -> Advice:
        to_come, network = max(0, self._last_round - position.round), self._search.network
        objective = match_objective(to_come)
        moves, end = _plan(position, self._search._replace(objective=objective))
        worth = float(end.score)
        if end.hand:
            worth -= _POINTS_A_ROUND * to_come
        else:
            worth += objective.discount * look_up(network.bonus_value, end.board)
            worth -= objective.loss_penalty * math.exp(min(0, look_up(network.risk, end.board)))
        return Advice(moves, not end.hand, -worth / _POINTS_A_LOSS)

    def _measured(self, verdict: Verdict, own: Advice, best: Advice) -> Verdict:
        return verdict._replace(
            loss=min(verdict.loss, FATAL_LOSS),
            points_lost=verdict.loss * _POINTS_A_LOSS,
            fatal=best.complete and not own.complete,
        )


class DuelCoach:
    def __init__(self, last_round: int) -> None:
        model = duel.load_model(shipped_model("duel"))
        self._agent = duel.DuelAgent(model, last_round, _DUEL_SKILL)

    def verdict(self, step: Step) -> Verdict:
        before, best = step.before, self._agent.choose(step.before)
        lost = 0.0 if best == step.move else self._worth(before, best) - self._worth(*step[:2])
        if lost <= 0:
            return Verdict(0.0, step.move, points_lost=0.0)
        verdict = Verdict(min(lost / _POINTS_A_LOSS, FATAL_LOSS), best, points_lost=lost)
        if not verdict.is_error:
            return verdict
        reply = self._agent.search(other_side(before.after(step.move))).move
        return verdict._replace(reason=why_worse_in_duel(before, step.move, best, reply))

    def _worth(self, before: Position, move: Move) -> float:
        after = before.after(move)
        return after.score - self._agent.search(other_side(after)).value
