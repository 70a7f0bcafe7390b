import numpy as np
import pandas as pd
import pytest
from statsmodels.tsa.stattools import acf

from lagscope import fit
from lagscope.model.checks import correlation_check
from lagscope.model.diagnostics import Diagnosis
from lagscope.model.estimation import estimate
from lagscope.model.spec import Spec
from lagscope.selection.advice import next_step
from lagscope.selection.suggestion import Identifier
from tests.model.samples import AIRLINE, arma


def advice_for(model):
    return next_step(Diagnosis(model), Identifier(model.series))


def advice_on(*args, **kwargs):
    return advice_for(fit(*args, **kwargs))


def follow(model):
    tried, identifier = [model.spec], Identifier(model.series)
    while (advice := next_step(Diagnosis(model), identifier)).spec:
        model = estimate(model.series, advice.spec)
        tried.append(model.spec)
        assert len(tried) < 15
    return model


def test_a_seasonal_spike_asks_for_a_seasonal_term():
    advice = advice_on(AIRLINE, (0, 1, 1), (0, 1, 0, 12), transform="log")
    assert advice.sentence == "A residual spike remains at lag 12: try Q = 1."
    assert advice.spec.label == "log SARIMA(0,1,1)(0,1,1)[12]"


@pytest.mark.parametrize(
    ("order", "seasonal", "transform"),
    [((0, 1, 0), None, None), ((0, 1, 1), (0, 1, 1, 12), None), ((3, 1, 3), (1, 1, 1, 12), "log")],
)
def test_advice_alone_leads_to_the_airline_model(order, seasonal, transform):
    end = follow(fit(AIRLINE, order, seasonal, transform=transform))
    assert end.spec.label == "log SARIMA(0,1,1)(0,1,1)[12]"


@pytest.mark.parametrize("terms", [{"ar": [0.7]}, {"ma": [-0.6]}, {"ar": [0.5, -0.5]}, {"ma": [0.6, 0.5]}])
def test_advice_usually_ends_on_white_residuals(terms):
    ends = [follow(fit(arma(300, seed=seed, **terms), (0, 0, 0))) for seed in range(10)]
    assert sum(Diagnosis(model).ljung_box.passes for model in ends) >= 9


def test_a_far_spike_gets_a_single_lag():
    advice = advice_on(arma(400, ar=[0] * 8 + [0.5]), (0, 0, 0))
    assert (advice.change, advice.spec.ar) == ("AR lag 9", (9,))


def test_a_weekly_pattern_beyond_the_tested_lags_is_not_called_small():
    steps = pd.date_range("2024-01-01", periods=336 * 12, freq="30min")
    model = fit(pd.Series(arma(len(steps), ar=[0] * 335 + [0.35]), steps), (0, 0, 0))
    check = correlation_check(Diagnosis(model))
    assert check.light == "fail"
    assert (
        f"weekly pattern is left in the residuals (correlation {acf(model.residuals, nlags=336)[336]:.2f}"
        in check.sentence
    )


def test_an_idle_term_is_dropped():
    assert advice_on(AIRLINE, (0, 1, 2), (0, 1, 1, 12), transform="log").change == "q = 1"


def test_one_difference_too_many_is_undone():
    assert advice_on(arma(200), (0, 1, 1)).change == "d = 0, q = 0"


def test_small_correlations_of_a_long_series_get_no_term():
    advice = advice_on(arma(50_000, ar=[0.05]), (0, 0, 0))
    assert advice.spec is None
    assert "hardly change the forecast" in advice.sentence


def test_a_constant_series_is_said_not_to_vary():
    assert "does not vary" in advice_on(np.full(30, 7.0), (1, 0, 0)).sentence


def test_a_line_without_its_drift_is_sent_to_the_exact_model():
    line = fit(np.arange(40) / 7, (0, 1, 0), constant=False)
    assert estimate(line.series, advice_for(line).spec).is_exact


def test_hourly_data_with_a_weekend_is_told_of_its_second_season():
    hours = pd.date_range("2024-01-01", periods=24 * 7 * 20, freq="h")
    daily = pd.Series(np.sin(2 * np.pi * hours.hour / 24), hours)
    noise = np.random.default_rng(0).normal(size=len(hours))
    weekly = np.tile(np.random.default_rng(1).normal(size=168), 20)
    model = fit(daily + noise + weekly, (0, 0, 0), (0, 1, 1, 24))
    advice = advice_for(model)
    assert advice.sentence.endswith("try a season of 168 steps.")
    assert advice.spec == Spec.of((0, 0, 0), [(0, 1, 1, 24), (1, 0, 1, 168)])
    assert Diagnosis(estimate(model.series, advice.spec)).correlation.pairwise[168] < 0.1
    assert "week" not in advice_on(pd.Series(noise, hours), (0, 0, 0)).sentence


def test_a_spike_gets_its_term_in_the_season_that_it_belongs_to():
    shocks = np.random.default_rng(0).normal(size=1_020)
    values = shocks[20:] - 0.6 * shocks[:-20]
    advice = advice_on(values, (0, 0, 0), [(0, 0, 0, 4), (0, 0, 0, 20)])
    assert (advice.change, advice.spec.seasonal_order) == ("Q[20] = 1", [(0, 0, 0, 4), (0, 0, 1, 20)])
