import runpy
from dataclasses import replace
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from lagscope.errors import DataError
from lagscope.export import scripts
from lagscope.forecasting.outlook import ForecastOptions
from lagscope.model.responses import psi_weights
from lagscope.model.spec import Spec
from lagscope.needs.finding import PLAIN
from lagscope.project.analysis import Analysis
from lagscope.project.file import load, save
from lagscope.reading.examples import EXAMPLES
from lagscope.reading.reader import ReadOptions, Source
from lagscope.regressors.effects import effects
from lagscope.regressors.future import Future, MissingFuture
from lagscope.regressors.origin import at_origin
from lagscope.regressors.plan import Calendar, Column, Intervention, RegressorPlan
from lagscope.regressors.shaping import Proposal, cross_correlation
from lagscope.regressors.transfer import transfer_of
from tests.regressors.builders import ar1, design, fitted, reading

SALES = EXAMPLES["sales"].source
FADING = Column("x", lags=(2,), decay=None)


def sales(term):
    analysis = Analysis(SALES, ReadOptions(value="Sales"), plan=RegressorPlan((term,)), needs=PLAIN)
    return analysis.with_model(Spec.of((0, 1, 1), constant=True))


def driven(x, n=None, numerator=(0, 0, 3), decay=0.6):
    y = 50 + lfilter(numerator, [1, -decay], x) + ar1(len(x), seed=9)
    return reading(y[:n], x=x)


def test_box_and_jenkins_sales_match_the_joint_maximum_in_r():
    # R 4.2.2: optimize() over δ of arima(diff(BJsales), c(0, 0, 1), xreg = the filtered lead, "ML").
    # The standard error of δ is from the curvature of that profile.
    analysis = sales(Column("Indicator", lags=(3,), decay=None))
    fit = analysis.fit()
    found = transfer_of(fit, analysis.design(), "Indicator")
    assert (list(found.omegas), found.omegas[3].value) == ([3], pytest.approx(4.702361, abs=1e-4))
    assert (found.decay.value, found.decay.error) == pytest.approx((0.7270615, 0.004953), abs=5e-5)
    assert (fit.loglik, fit.sigma2) == pytest.approx((3.13315, 0.0560671), abs=1e-4)
    assert fit.parameter_count == 5  # θ, the drift, ω, δ and σ²
    assert found.gain.value == pytest.approx(4.702361 / (1 - 0.7270615), rel=1e-4)
    assert list(found.response["effect"][2:6]) == pytest.approx([0, 4.7024, 3.4189, 2.4858], abs=1e-3)
    assert list(effects(fit, analysis.design()).index) == ["Indicator lag 3, fading"]


def test_the_cross_correlation_proposes_the_textbook_delay_and_decay():
    analysis = sales(Column("Indicator"))
    assert cross_correlation(analysis.fit(), analysis.design(), "Indicator").proposal == Proposal((3,), None)


@pytest.mark.parametrize(
    ("numerator", "decay", "proposal"),
    [
        ((0, 3), 0, Proposal((1,))),
        ((3, 0, 0, 0, 3), 0, Proposal((0, 4))),
        ((0, 2), 0.7, Proposal((1,), None)),
    ],
)
def test_a_decay_is_proposed_only_where_there_is_one(numerator, decay, proposal):
    chosen = design(driven(ar1(500, seed=3), numerator=numerator, decay=decay), Column("x"))
    assert cross_correlation(fitted(chosen), chosen, "x").proposal == proposal


def test_prewhitening_takes_every_season():
    x = np.tile(ar1(12, seed=4), 25) + ar1(300, seed=5)
    chosen = design(driven(x), Column("x"))
    fit = fitted(chosen, seasonal_order=[(0, 0, 1, 4), (0, 1, 1, 12)])
    assert cross_correlation(fit, chosen, "x").filter_label.endswith("(1,0,0)[4](0,1,1)[12]")


def test_an_intervention_gets_its_own_pace():
    y = 100 + ar1(200) + lfilter([30], [1, -0.9], np.arange(200) == 120)
    y[[0, 1, 50, 125]] = np.nan
    term = Intervention("pulse", "2023-05-01", decay=None)
    chosen = design(reading(y), term)
    found = transfer_of(fitted(chosen), chosen, term.name)
    assert (found.omegas[0].value, found.decay.value) == pytest.approx((30, 0.9), rel=0.05)
    assert found.is_decay_clear


def test_the_effect_goes_on_fading_in_the_forecast_and_waits_for_missing_values():
    x = ar1(130, seed=2)
    chosen = design(driven(x, n=120), replace(FADING, decay=0.6))
    expected = lfilter([0, 0, 1], [1, -0.6], [*x, 0, 0])[120:]
    np.testing.assert_allclose(Future.of(chosen, 12).matrix()["x lag 2, δ = 0.6"], expected, atol=1e-9)
    with pytest.raises(MissingFuture) as missing:
        Future.of(chosen, 13).matrix()
    assert missing.value.covered == 12


def test_errors_of_a_forecast_regressor_fade_too():
    x = ar1(300)
    future = Future.of(design(driven(x), replace(FADING, decay=0.6, future="forecast")), 5)
    own = future.projections["x"].fit
    weights = lfilter([0, 0, 3], [1, -0.6], psi_weights(own, 5))
    added = np.diag(future.added_covariance(np.array([3.0])))
    np.testing.assert_allclose(added, own.sigma2 * np.cumsum(weights**2), rtol=1e-4)


def test_a_backtest_estimates_the_decay_from_the_past_alone():
    x = ar1(200, seed=2)
    steady = driven(x)
    changed = reading([*steady.series.values[:100], *driven(x, decay=0.9).series.values[100:]], x=x)
    first, second = (at_origin(design(data, FADING), 100, 5).past for data in (steady, changed))
    pd.testing.assert_frame_equal(first, second)
    assert list(first) != list(design(changed, FADING).matrix)


def test_an_origin_before_the_intervention_goes_without_it():
    chosen = design(reading(ar1(100)), Intervention("step", "2023-03-20", decay=None))
    assert at_origin(chosen, 60, 5).past is None


def test_an_effect_on_the_last_date_gets_no_decay():
    chosen = design(reading(ar1(100)), Intervention("pulse", "2023-04-10", decay=None))
    assert not Future.of(chosen, 3).matrix().to_numpy().any()


def test_a_project_keeps_an_estimated_decay():
    analysis = sales(Column("Indicator", lags=(3,), decay=None))
    assert load(Source("sales.lagscope", save(analysis))).plan == analysis.plan


def test_the_exported_script_gives_the_same_forecast(tmp_path, capsys):
    term = Column("Indicator", lags=(3,), decay=None, future="forecast")
    analysis = replace(sales(term), forecast=ForecastOptions(8))
    for name, content in scripts.files(analysis).items():
        (tmp_path / name).write_bytes(content)
    runpy.run_path(str(tmp_path / "forecast.py"))
    printed = capsys.readouterr().out
    np.testing.assert_allclose(pd.read_csv(StringIO(printed), index_col=0), analysis.outlook().band(95), 1e-6)


@pytest.mark.parametrize(
    ("term", "message"),
    [(Column("x", decay=1.0), "from 0 to 0.99"), (Calendar("day of week", decay=None), "several columns")],
)
def test_an_impossible_decay_is_refused(term, message):
    with pytest.raises(DataError, match=message):
        design(driven(ar1(60)), term)
