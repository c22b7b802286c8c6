"""A run's learning curves, and the baselines that are drawn across them."""

from dataclasses import replace

from ai.api.plans import RunPlan
from ai.api.progress import learning_titles
from ai.evaluation.runner import mean_score
from ai.levels import RATINGS
from ai.registry.agents import build_agent
from ai.registry.methods import RATING
from ai.training.run_folder import Metrics
from tilegame.engine.rng import VALIDATION, fold_in
from tilegame.io.plots import Panel, Series

_LEVELS_DRAWN = "level3", "level4", "level5", "level6", "level7"


def baseline_scores(plan: RunPlan) -> dict[str, float]:
    """As the run's validation would score them."""
    method = plan.method
    if method.measure == RATING:
        return {level: RATINGS["duel"][level] for level in _LEVELS_DRAWN}
    if not method.validation:
        return {}
    seed = fold_in(plan.settings.seed or 0, VALIDATION)
    config = replace(method.validation, deal=plan.settings.deal, seed=seed)
    return {name: mean_score(build_agent(name), config) for name in method.baselines}


def lowest_score(plan: RunPlan) -> float:
    """Where a plot of the scores starts, if not on a log scale."""
    return RATINGS["duel"]["level2"] if plan.method.measure == RATING else 0


def curve_panels(plan: RunPlan, checks: list[Metrics]) -> list[Panel]:
    def series(name: str) -> list[Series]:
        rows = [row for row in checks if name in row]
        return [Series("", [row["step"] for row in rows], [row[name] for row in rows])]

    method = plan.method
    panels = [
        Panel(method.measure, "steps", series("score"), baseline_scores(plan), method.log_scale)
    ]
    for name, title in learning_titles(checks[-1]).items():
        panels.append(Panel(title[0].upper() + title[1:], "steps", series(name)))
    return panels
