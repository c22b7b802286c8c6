import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from tilegame.cli.console import print_json, progress_bar
from tilegame.cli.options import (
    AgentNames,
    BanditArms,
    BanditPolicy,
    Json,
    Models,
    Threads,
    build_agents,
    check_seed,
    thread_count,
)
from tilegame.engine.deal import Deal
from tilegame.engine.game import Game
from tilegame.errors import TilegameError, check_range
from tilegame.io.files import write_atomically
from tilegame.records import MAX_ROUNDS, record_text

if TYPE_CHECKING:
    from ai.evaluation.runner import EvalConfig, Evaluation, Recorder

DEFAULT_GAMES = 1_000
MAX_COUNT = 10**10
_ROUNDS_A_GAME, _ROUNDS_A_RUN = 2_000, 200_000


def evaluate(
    *,
    agent: AgentNames,
    games: int | None = None,
    rounds: int | None = None,
    max_rounds: int | None = None,
    model: Models = None,
    policy: BanditPolicy = None,
    arms: BanditArms = None,
    seed: int = 0,
    deal: Deal = "classic",
    threads: Threads = None,
    record: Path | None = None,
    heatmap: bool = False,
    as_json: Json = False,
) -> None:
    """Measure agents on the same hands. Ctrl+C reports what has been played.

    Parameters
    ----------
    games
        How many games each agent plays; 1,000 by default.
    rounds
        Play this many rounds in all, with a new game after each loss, and report points per lost
        game. For agents that hardly ever lose.
    max_rounds
        With --games, stop a game after this many rounds, which makes the mean a lower bound. By
        default 2,000, or more if there are under 100 games.
    seed
        Fixes the hands of every game.
    deal
        classic, as in the original app, or every piece equally often.
    record
        Write each game to this folder as a record.
    heatmap
        Show where each agent places its pieces.
    """
    config = _trial(games, rounds, max_rounds, seed, deal)
    workers = thread_count(threads)
    if record and not rounds:
        check_range("with --record, --max-rounds", config.round_limit, 1, MAX_ROUNDS - 1)

    from ai.evaluation.runner import Evaluation
    from tilegame.cli.reports.evaluation import as_dict, print_report

    begun: list[Evaluation] = []
    try:
        with redirect_stdout(sys.stderr):  # whatever a user's agent prints must not spoil the JSON
            agents = build_agents(agent, model, policy, arms)
            names = [player.name for player in agents]
            recorders = [_recorder(record, names, n, config) for n in range(len(agents))]
            for player, recorder in zip(agents, recorders, strict=True):
                begun.append(Evaluation(player, config, recorder))
                _run(begun[-1], workers)
    except KeyboardInterrupt:
        begun = [evaluation for evaluation in begun if evaluation.stats.rounds]
        if not begun:
            print("Interrupted before anything was played.", file=sys.stderr)
            raise
        print("Interrupted: the figures cover what was played.", file=sys.stderr)
        interrupted = True
    else:
        interrupted = False
    if as_json:
        print_json([as_dict(evaluation, heatmap) for evaluation in begun])
    else:
        print_report(begun, config, heatmap)
    if interrupted:
        raise KeyboardInterrupt


def _trial(
    games: int | None, rounds: int | None, max_rounds: int | None, seed: int, deal: Deal
) -> "EvalConfig":
    check_seed(seed)
    for name, value in (("--games", games), ("--rounds", rounds), ("--max-rounds", max_rounds)):
        check_range(name, value, 1, MAX_COUNT)
    if rounds and (games or max_rounds):
        raise TilegameError("--rounds goes without --games and --max-rounds")

    from ai.evaluation.runner import EvalConfig

    if rounds:
        return EvalConfig(deal, seed, rounds=rounds)
    games = games or DEFAULT_GAMES
    return EvalConfig(
        deal, seed, games, None, max_rounds or max(_ROUNDS_A_GAME, _ROUNDS_A_RUN // games)
    )


def _run(evaluation: "Evaluation", threads: int) -> None:
    config = evaluation.config
    with progress_bar(
        config.rounds or config.games or 0, "rounds" if config.rounds else "games"
    ) as report:
        report(f"preparing {evaluation.agent.name}", 0)
        evaluation.run(threads, lambda: report(evaluation.agent.name, evaluation.done))


def _recorder(
    folder: Path | None, names: list[str], index: int, config: "EvalConfig"
) -> "Recorder | None":
    if folder is None:
        return None
    name = re.sub(r"[^\w-]", "-", names[index])
    repeat = names[:index].count(names[index])
    prefix = f"{name}{f'.{repeat + 1}' if repeat else ''}-{config.deal}-{config.seed}"
    if any(folder.glob(f"{prefix}-*.json")):
        raise TilegameError(
            f"{folder} already holds these games ({prefix}-*): choose another folder"
        )

    def write(number: int, game: Game, rounds: int) -> None:
        write_atomically(folder / f"{prefix}-{number:06}.json", record_text(game, rounds).encode())

    return write
