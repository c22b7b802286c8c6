import pytest

from ai.analysis.risk import load_model, table_for
from ai.core.weights import shipped_model
from tilegame.engine import deal


def test_a_deal_of_any_weights_gets_nearly_its_chances(monkeypatch):
    weights = tuple(range(1, 20))
    monkeypatch.setitem(deal.WEIGHTS, "rising", weights)
    chances = deal.piece_chances("rising")
    assert chances[1:] == pytest.approx([weight / sum(weights) for weight in weights], abs=1 / 798)
    assert sum(chances) == pytest.approx(1)


def test_the_coach_falls_back_on_its_classic_table(monkeypatch):
    monkeypatch.setattr("ai.analysis.risk.DEALS", (*deal.DEALS, "rising"))
    model = load_model(shipped_model("coach"))
    assert (table_for("rising", model) == model.arrays["classic"]).all()
