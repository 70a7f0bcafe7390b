import json

import pytest

from components.model import live
from components.shelf import Shelved
from lagscope.identify.choices import Choices
from lagscope.model import estimation
from lagscope.model.spec import Spec
from lagscope.monitor import Monitor
from lagscope.project.analysis import Analysis
from lagscope.reading.examples import EXAMPLES
from lagscope.reading.reader import Source


def asked(item, *moves):
    question = live.Question(item.id, 1, list(moves), [12], "Fit", False, False, draws=bool(moves))
    return map(json.loads, live.answers(item, question, Monitor()))


@pytest.fixture
def item(request):
    """Under a name of its own, so that nothing is cached."""
    source = Source(f"{request.node.name}.csv", EXAMPLES["airline"].source.content)
    return Shelved(Analysis(source, choices=Choices.of(Spec.of((0, 1, 1), (0, 1, 1, 12), transform="log"))))


def count_fits(monkeypatch):
    fitted, solve = [], estimation.solve
    monkeypatch.setattr(estimation, "solve", lambda *args: fitted.append(args[1].label) or solve(*args))
    return fitted


def test_one_step_of_any_order_is_fitted_ahead_of_the_hand(item, monkeypatch):
    item.analysis.fit()
    ahead = {tuple(answer["after"]): answer["data"] for answer in asked(item) if "after" in answer}
    assert sorted(ahead) == [
        (name, value) for name in "DPQdpq" for value in ([1] if name in "pP" else [0, 2])
    ]
    fitted = count_fits(monkeypatch)
    for move, data in ahead.items():
        assert next(asked(item, move))["data"] == data
    next(asked(item, ("q", 3)))
    assert fitted == ["log SARIMA(0,1,3)(0,1,1)[12]"]


def test_fits_too_large_to_keep_are_not_made_ahead(item, monkeypatch):
    monkeypatch.setattr(live, "MAX_BYTES", 1000)
    item.analysis.fit()
    fitted = count_fits(monkeypatch)
    *_, last = asked(item)
    assert len(last["bars"]["p"]) == 13
    assert "log SARIMA(0,0,1)(0,1,1)[12]" not in fitted
