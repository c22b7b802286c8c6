from ai.registry import AGENTS, agent_name, build_agent
from tilegame.cli.options import check_seed
from tilegame.engine.deal import Deal
from tilegame.errors import TilegameError, check_range
from tilegame.records import MAX_ROUNDS


def play(
    *,
    vs: str | None = None,
    rounds: int | None = None,
    endless: bool = False,
    daily: bool = False,
    new: bool = False,
    seed: int | None = None,
    deal: Deal | None = None,
) -> None:
    """Play. An unfinished game is resumed.

    Parameters
    ----------
    vs
        Play a match. From easy to hard: random, first-fit, greedy, dqn, heuristic, planner.
        Also bandit, or your own agent as module:Class.
    rounds
        The length of a match; 30 by default.
    endless
        The match goes on until one side is stuck and behind.
    daily
        Today's game, which is the same for everyone. The first try counts.
    new
        Start a new game. The unfinished one stays in your history.
    seed
        Fixes the hands, and marks the game as assisted.
    deal
        classic, as in the original app, or every piece equally often.
    """
    from tilegame.storage.resume import GameRequest
    from tilegame.tui.launch import launch, require_terminal

    check_seed(seed)
    check_range("--rounds", rounds, 1, MAX_ROUNDS - 1)
    if (rounds or endless) and vs is None:
        raise TilegameError("--rounds and --endless are for a match: add --vs AGENT")
    if rounds and endless:
        raise TilegameError("give --rounds or --endless, not both")
    if daily and (vs is not None or seed is not None or deal == "uniform"):
        raise TilegameError(
            "--daily is the same for everyone, so it takes no --vs, --seed or --deal"
        )
    opponent = None if vs is None else agent_name(vs)
    if opponent and opponent not in AGENTS:
        build_agent(opponent)  # a mistake in it is easier to read here than on the game's screen
    require_terminal("play")
    launch(GameRequest(opponent, rounds, endless, daily, deal, seed, new))
