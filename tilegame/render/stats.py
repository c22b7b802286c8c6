"""The player's records as tables, for the stats screen and for `tilegame stats`."""

from collections.abc import Mapping, Sequence

from ai.registry import LADDER
from tilegame.render.charts import draw_bars
from tilegame.render.lines import Lines, styled
from tilegame.render.style import RenderStyle
from tilegame.storage.stats import Best, Entry, Standing


def draw_bests(bests: Sequence[Best], style: RenderStyle) -> Lines:
    lines: Lines = []
    for assisted, title in ((False, "Best scores"), (True, "Assisted")):
        rows = [best for best in bests if best.assisted == assisted]
        if rows:
            heading = f"{title:<20}{'deal':<9}{'games':>7}{'best':>11}{'mean':>11}"
            lines.append([styled(heading, style.accent, bold=True)])
            for kind, deal, _, games, best, mean in rows:
                usual = "-" if mean is None else f"{mean:,.0f}"
                lines.append([styled(f"{kind:<20}{deal:<9}{games:>7,}{best:>11,}{usual:>11}")])
            lines.append([])
    return lines


def draw_standings(
    standings: Mapping[str, Standing], assisted: Mapping[str, Standing], style: RenderStyle
) -> Lines:
    ladder = dict.fromkeys(LADDER, Standing()) | dict(standings)
    lines: Lines = []
    for title, table in (("Opponents", ladder), ("Assisted", assisted)):
        if table:
            heading = f"{title:<29}{'won':>7}{'tied':>11}{'lost':>11}"
            lines.append([styled(heading, style.accent, bold=True)])
            for name, (wins, ties, losses) in table.items():
                lines.append([styled(f"{name:<29}{wins:>7,}{ties:>11,}{losses:>11,}")])
            lines.append([])
    return lines


def draw_score_chart(scores: Sequence[int], width: int, height: int, style: RenderStyle) -> Lines:
    """`height` rows of bars under a title."""
    if not scores:
        return []
    top, across = max(*scores, 1), max(1, min(3, width // len(scores)))
    shares = [score / top for score in scores for _ in range(across)]
    colours = [style.warning if share == 1 else style.accent for share in shares]
    title = f"Last {len(scores)} finished, oldest first; the tallest scored {top:,}"
    return [[styled(title, style.muted)], *draw_bars(shares, colours, height)]


def draw_history(entries: Sequence[Entry], style: RenderStyle, chosen: int | None = None) -> Lines:
    heading = f" {'game':>5}  {'started':<18}{'kind':<14}{'score':>7}{'moves':>7}"
    lines = [[styled(heading, style.accent, bold=True)]]
    for entry in entries:
        here = entry.id == chosen
        text = (
            f"{'>' if here else ' '}{entry.id:>5}  {entry.local_time:<18}{entry.title:<14}"
            f"{entry.score:>7,}{entry.moves:>7,}  {entry.remarks}"
        )
        lines.append([styled(text, style.warning if here else None, bold=here)])
    return lines
