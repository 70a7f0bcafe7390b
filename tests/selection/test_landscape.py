import pytest

from lagscope import fit
from lagscope.errors import Cancelled
from lagscope.identify.choices import Choices
from lagscope.model.simulate import Process, simulate
from lagscope.monitor import Monitor
from lagscope.project.analysis import Analysis
from lagscope.reading.examples import EXAMPLES
from lagscope.selection.landscape import landscape
from lagscope.selection.suggestion import suggest
from tests.model.samples import AIRLINE


def steps_from(model, tops, monitor):
    return landscape(suggest(model.series, Choices.of(model.spec)), model, tops, monitor, {})


def test_each_height_is_what_the_move_gives_and_the_airline_model_is_lowest():
    here = fit(AIRLINE, (0, 1, 3), (0, 1, 1, 12), transform="log")
    *_, profiles = steps_from(here, {("q", 0): 4, ("Q", 0): 2}, Monitor())
    along_q = {q: fit(AIRLINE, (0, 1, q), (0, 1, 1, 12), transform="log").bic for q in range(5)}
    assert {q: height.value for q, height in profiles["q", 0].heights.items()} == pytest.approx(along_q)
    assert along_q[1] == pytest.approx(-474.8, abs=0.05)  # R's arima
    assert (profiles["q", 0].best, profiles["Q", 0].best) == (1, 1)


def test_a_short_series_has_no_height_where_it_has_no_fit_and_no_best_among_too_many_terms():
    *_, profiles = steps_from(fit(AIRLINE[:12], (0, 0, 0)), {("p", 0): 12}, Monitor())
    heights = profiles["p", 0].heights
    assert 12 not in heights and not heights[3].is_sound and profiles["p", 0].best <= 2


def test_what_is_known_shows_at_once():
    here, known = fit(AIRLINE, (0, 1, 0)), {}
    arguments = suggest(here.series, Choices.of(here.spec)), here, {("p", 0): 4}, Monitor(), known
    list(landscape(*arguments))
    assert set(next(landscape(*arguments))["p", 0].heights) == {0, 1, 2, 3, 4}


def test_it_stops_when_cancelled():
    steps = steps_from(fit(AIRLINE, (0, 1, 0)), {("p", 0): 12}, monitor := Monitor())
    assert set(next(steps)["p", 0].heights) == {0, 1}
    monitor.cancel()
    with pytest.raises(Cancelled):
        next(steps)


def test_no_bar_within_the_search_is_lower_than_the_suggested_model():
    suggestion = Analysis(EXAMPLES["sunspots"].source).suggestion()
    here = suggestion.ranking().best
    *_, profiles = landscape(suggestion, here, {("p", 0): 5, ("q", 0): 5}, Monitor(), {})
    assert (profiles["p", 0].best, profiles["q", 0].best) == (here.spec.p, here.spec.q)


def test_a_bar_that_is_lower_or_hollow_says_why():
    suggestion = suggest(
        simulate(Process(ar=(0.4, 0, 0, 0, 0, 0, 0, -0.3)), 400, seed=0), Choices().with_orders(m=1)
    )
    *_, profiles = landscape(suggestion, suggestion.ranking().best, {("p", 0): 8}, Monitor(), {})
    assert "stops at 5" in profiles["p", 0].heights[8].note
    *_, profiles = steps_from(fit(AIRLINE[:12], (0, 0, 0)), {("p", 0): 3}, Monitor())
    assert profiles["p", 0].heights[3].note == "passed over: too many terms for so few values"
