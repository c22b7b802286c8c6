"""The risk of the position on screen, in the review's own words and numbers."""

import math

from ai.analysis.verdict import percent, risk_in_words
from tilegame.render.charts import draw_gauge
from tilegame.render.lines import Line, styled
from tilegame.render.style import RenderStyle

_LOWEST_RISK = 0.001
RISK_HELP = """\
Risk is the chance of losing within five more rounds, if you finish this hand as well as it can be \
and the heuristic agent then plays on."""


def risk_share(risk: float) -> float:
    """From 0 to 1 on a log scale, since even a few percent ends a game soon."""
    return 1 - math.log(max(risk, _LOWEST_RISK), _LOWEST_RISK)


def draw_risk(risk: float | None, width: int, style: RenderStyle) -> Line:
    figure = "…" if risk is None else f"{percent(risk)} ({risk_in_words(risk)})"
    risk = risk or 0.0
    colour = style.bad if risk >= 0.1 else style.warning if risk >= 0.02 else style.accent
    bar = draw_gauge(risk_share(risk), width - 20, colour, style)
    return [styled("Risk ", style.muted), *bar, styled(f" {figure}", colour, bold=True)]
