"""What the modes with an opponent share."""

from pathlib import PurePath
from typing import NamedTuple

from tilegame.modes.session import Session, Settings

HUMAN = "human"


class Opponent(NamedTuple):
    name: str
    model: str | None = None
    """The player's own model. Without one, an opponent uses the shipped model."""

    @property
    def label(self) -> str:
        if self.model is None:
            return self.name
        path = PurePath(self.model)
        return f"{self.name} ({(path.parent if path.stem == 'model' else path).name})"


class Versus(Session):
    def __init__(self, against: Opponent, assisted: bool = False) -> None:
        super().__init__(assisted)
        self.against = against
        self.rated = not assisted
        """It began unassisted. Leaving it, or getting help later, does not take that back."""

    @staticmethod
    def opponent_in(settings: Settings) -> Opponent:
        model = settings.get("model")
        return Opponent(str(settings["opponent"]), model and str(model))

    @property
    def settings(self) -> Settings:
        name, model = self.against
        return {"opponent": name, "model": model, "rounds": self.rounds, "rated": self.rated}

    @property
    def rounds(self) -> int | None:
        return self.game.dealer.last_round

    @property
    def opponent(self) -> str:
        return self.against.label

    @property
    def title(self) -> str:
        return f"{self.kind.capitalize()} vs {self.opponent}"
