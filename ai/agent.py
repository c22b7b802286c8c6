"""What an agent is, and the one game loop that plays it."""

from collections.abc import Iterator

from tilegame.engine.deal import Deal, Dealer
from tilegame.engine.game import Step, initial_position, take_step
from tilegame.engine.position import Move, Position
from tilegame.engine.rng import agent_seed


class Agent:
    """A player. It sees positions only: never the game's seed, and never a future hand."""

    name = "agent"
    source = ""
    """Which model, policy or file is behind the name, where there is a choice."""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.source})" if self.source else self.name

    def prepare(self) -> None:
        """Do any slow first-time work, such as compiling, so that it is not timed as play."""

    def begin(self, seed: int) -> None:
        """A game starts. The seed is for the agent's own randomness, and says nothing of hands."""

    def choose(self, position: Position) -> Move:
        """A legal move. There always is one."""
        raise NotImplementedError

    def observe(self, step: Step) -> None:
        """The agent's move has been played."""


def play_game(agent: Agent, deal: Deal, seed: int) -> Iterator[Step]:
    """The steps of one game, each played as it is asked for."""
    dealer = Dealer(deal, seed)
    position = initial_position(dealer)
    agent.begin(agent_seed(seed))
    while not position.over:
        step = take_step(dealer, position, agent.choose(position))
        agent.observe(step)
        position = step.after
        yield step
