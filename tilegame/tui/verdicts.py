"""The coach's verdicts as the review and the practice say them."""

from ai.analysis.review import Review, Tally, lead_lost
from ai.analysis.verdict import Verdict, percent, risk_in_words
from tilegame.engine.notation import counted, describe, in_words
from tilegame.engine.position import Move, Position
from tilegame.modes.puzzle import solution
from tilegame.modes.session import YOU
from tilegame.render.style import Tone
from tilegame.tui.widgets.note import Paragraph

_GRADES = {
    "best": "The best move",
    "good": "A good move",
    "inaccuracy": "An inaccuracy",
    "mistake": "A mistake",
    "blunder": "A blunder",
    "forced": "No move could save this hand",
}
TONES: dict[str, Tone] = {
    "best": "good",
    "good": "accent",
    "inaccuracy": "warning",
    "mistake": "warning",
    "blunder": "bad",
    "forced": "muted",
}


def _risk(risk: float) -> str:
    return f"risk {percent(risk)} ({risk_in_words(risk)})"


def on_move(position: Position, played: Move, verdict: Verdict) -> list[Paragraph]:
    """Each figure stands with its own move."""
    first = f"{_GRADES[verdict.grade]}: {describe(position, played)}"
    if verdict.risk is not None and not verdict.forced:
        first += f", {_risk(verdict.risk)}"
    elif verdict.has_better:
        first += f", which costs about {counted(round(verdict.points_lost or 0), 'point')}"
    paragraphs = [Paragraph(f"{first}.", TONES[verdict.grade], bold=True)]
    if verdict.reason:
        paragraphs.append(Paragraph(f"It {verdict.reason.text}."))
    return paragraphs


def on_better(position: Position, verdict: Verdict) -> list[Paragraph]:
    if not verdict.has_better:
        return []
    better = f"Better: {describe(position, verdict.best_move)}"
    if verdict.best_risk is not None:
        better += f", {_risk(verdict.best_risk)}"
    paragraphs = [Paragraph(f"{better}.", "good", bold=True)]
    if verdict.then:
        then = ", then ".join(describe(position, move) for move in verdict.then)
        paragraphs.append(Paragraph(f"Then {then}.", "muted"))
    return paragraphs


def on_game(review: Review) -> list[Paragraph]:
    session = review.session
    paragraphs = []
    if len(session.names) > 1:
        scores = (
            f"{name} {score:,}" for name, score in zip(session.names, session.scores, strict=True)
        )
        paragraphs.append(Paragraph(", ".join(scores), bold=True))
    for player in session.people:
        paragraphs += _on_player(session.names[player], review.tallies[player], len(session.people))
    return [*paragraphs, Paragraph(_on_the_end(review), "muted")]


def _on_player(name: str, tally: Tally, people: int) -> list[Paragraph]:
    if tally.accuracy is None:
        return [Paragraph("There are no moves to judge.", "muted")]
    who = "Accuracy" if name == YOU else f"{name}: accuracy"
    errors = [counted(tally.grades[grade], grade) for grade in ("blunder", "mistake")]
    accuracy = f"{who} {tally.accuracy:.0f}%, like {tally.played_like}: {in_words(errors)}."
    paragraphs = [Paragraph(accuracy, "accent", bold=True)]
    habits = tally.habits if people == 1 else tally.habits[:1]
    if habits:
        paragraphs.append(Paragraph(f"What cost most: {'; '.join(habits)}."))
    return paragraphs


def _on_the_end(review: Review) -> str:
    session = review.session
    lost = lead_lost(session.leads())
    if lost is not None and len(session.people) == 1:
        return f"You were behind for good from move {min(lost + 1, review.length):,}."
    if session.opponent or not review.game.finished:
        return ""
    last_hand = review.game.position_after(review.game.round_start(review.length))
    if solution(last_hand):
        return "The last hand could have been placed."
    return "No order could place the last hand."
