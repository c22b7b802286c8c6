from tilegame.cli.options import (
    AgentNames,
    BanditArms,
    BanditPolicy,
    Models,
    build_agents,
    check_seed,
)
from tilegame.engine.deal import Deal
from tilegame.engine.rng import fresh_seed
from tilegame.errors import check_range

MAX_AGENTS = 8


def watch(
    *,
    agent: AgentNames = ["dqn"],  # noqa: B006 - never changed, and shown as the default in --help
    model: Models = None,
    policy: BanditPolicy = None,
    arms: BanditArms = None,
    seed: int | None = None,
    deal: Deal = "classic",
) -> None:
    """Watch agents play, side by side on the same hands.

    Parameters
    ----------
    seed
        Fixes the hands of every game.
    deal
        classic, as in the original app, or every piece equally often.
    """
    from tilegame.tui.launch import launch, require_terminal

    check_seed(seed)
    check_range("the number of agents", len(agent), 1, MAX_AGENTS)
    agents = build_agents(agent, model, policy, arms)
    require_terminal("watch", "; `tilegame eval` measures agents without one")

    from tilegame.tui.screens.watch import WatchScreen

    names, series = [agent.name for agent in agents], fresh_seed() if seed is None else seed
    launch(lambda: WatchScreen(names, lambda: agents, deal, series))
