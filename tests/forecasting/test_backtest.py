import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from lagscope import LagscopeError, fit
from lagscope.forecasting.backtest import Schedule, Trial, trial_of
from lagscope.forecasting.methods import Automatic, Blended, contenders
from lagscope.forecasting.naive import Naive
from lagscope.forecasting.pins import Pin
from lagscope.forecasting.scores import Backtest, backtest
from lagscope.model.spec import Spec
from lagscope.reading.in_memory import as_series
from lagscope.reading.reader import Reading
from lagscope.regressors.plan import Column, Intervention, RegressorPlan

AIRLINE = Pin(Spec.of((0, 1, 1), (0, 1, 1, 12), transform="log"))
MEAN = Spec(constant=True)


def quarterly(values, **columns):
    dates = pd.date_range("2000-01", periods=len(values), freq="QS")
    return Reading(as_series(pd.Series(values, dates, dtype=float)), pd.DataFrame(columns, dates))


@pytest.mark.parametrize("rule", ["given", "hold", "forecast"])
def test_values_after_an_origin_change_no_forecast_made_at_it(rng, rule):
    weather = rng.normal(size=56).cumsum()
    weather[46:48] = np.nan
    y = 100 + np.tile([0, 5, -3, 9], 14) + 2 * np.nan_to_num(weather) + rng.normal(size=56)
    y[47] = np.nan
    # The later values would overturn the tests for a log and for d, and the gaps' interpolation.
    later = np.where(np.arange(56) < 48, 1, -40)
    plan = RegressorPlan((Column("weather", future=rule, gaps="interpolate"),))
    readings = quarterly(y, weather=weather), quarterly(y * later, weather=weather * later)
    for method in contenders([Pin(Spec.of((1, 0, 0), (0, 1, 0, 4)), plan)], Automatic(4, plan)):
        before, after = (trial_of(reading, method, Schedule((48, 52), 4)) for reading in readings)
        assert before.models[0] == after.models[0] != ""
        for part in ("forecast", "lower", "upper"):
            assert np.array_equal(getattr(before, part)[..., 0, :], getattr(after, part)[..., 0, :])
        assert not np.allclose(before.forecast[1], after.forecast[1])


def test_a_hold_out_is_the_forecast_of_a_fit_on_the_rest(airline):
    trial = trial_of(airline, AIRLINE, Schedule.of(144, 12, origins=1))
    expected = fit(airline.series.data[:132], (0, 1, 1), (0, 1, 1, 12), transform="log").forecast(12)
    assert np.allclose(np.c_[trial.forecast[0], trial.lower[-1, 0], trial.upper[-1, 0]], expected)


def test_scores_are_those_of_r(airline):
    table = backtest(airline, [Naive(12), Naive()], Schedule.of(144, 12, origins=1), 12).table
    # accuracy(snaive(window(AirPassengers, end = c(1959, 12)), 12), AirPassengers), and naive likewise
    scores = ["bias", "rmse", "mae", "mape", "mase"]
    assert list(table.loc["Seasonal naive", scores]) == pytest.approx(
        [-47.83333, 50.70832, 47.83333, 0.09987533, 1.570881], rel=1e-5
    )
    assert list(table.loc["Naive", scores]) == pytest.approx(
        [-71.16667, 102.9765, 76, 0.1425134, 2.495895], rel=1e-5
    )


def test_coverage_and_error_by_horizon_are_counted_over_all_origins():
    lower, upper = np.array([[[0.0, 0]] * 2] * 2), np.array([[[6.0, 6]] * 2, [[7.0, 7]] * 2])
    trial = Trial(Naive(), np.full((2, 2), 5.0), np.full((2, 2), np.nan), lower, upper, ("", ""), "")
    result = Backtest(as_series([1, 2, 3, 4, 5, 6, 7, 8]), Schedule((4, 6), 2), 1, (trial,))
    assert list(result.by_step["Naive"]) == [1, 2]
    assert "the 95% band held 75% of the time and the 80% band held 50%" in result.coverage("Naive")
    assert result.is_overconfident("Naive")


def test_a_band_that_is_too_narrow_points_to_the_blend_if_its_band_held():
    def trial(method, reach):
        point, bounds = np.full((2, 2), 6.0), np.full((2, 2, 2), 6.0)
        return Trial(method, point, point * np.nan, bounds - reach, bounds + reach, ("", ""), "")

    def result(reach):
        trials = trial(Naive(), 1), trial(Blended(Automatic(1)), reach)
        return Backtest(as_series([1, 2, 3, 4, 5, 6, 7, 8]), Schedule((4, 6), 2), 1, trials)

    assert result(2).safer_than("Naive") == "Blend"
    assert "the blend's 95% band held 100%" in result(2).coverage("Naive")
    assert result(1).safer_than("Naive") is None


def test_the_automatic_choice_chooses_again(rng):
    y = np.r_[np.tile([1, -1], 30) + rng.normal(size=60), rng.normal(2, size=60).cumsum()]
    early, late = trial_of(quarterly(y), Automatic(1), Schedule((60, 116), 4)).models
    assert early.split(",")[1] == "0" != late.split(",")[1]


@pytest.mark.parametrize("known", [False, True])
def test_only_known_regressors_give_their_actual_values(rng, known):
    weather = rng.normal(size=80)
    pin = Pin(MEAN, RegressorPlan((Column("weather", known=known),)))
    reading = quarterly(10 * weather + rng.normal(size=80), weather=weather)
    scores = backtest(reading, [pin], Schedule.of(80, 4), 1).table.iloc[0]
    if known:
        assert scores["mae"] < 1.2
        assert np.isnan(scores["mae_hindsight"])
    else:
        assert scores["mae_hindsight"] < 1.2 < 8 < scores["mae"]


def test_regressors_that_a_window_cannot_estimate_sit_it_out(rng):
    first, second = rng.normal(size=(2, 60))
    second[:45] = first[:45]
    terms = Column("first", known=True), Column("second", known=True), Intervention("step", "2013-01-01")
    reading = quarterly(rng.normal(size=60), first=first, second=second)
    trial = trial_of(reading, Pin(MEAN, RegressorPlan(terms)), Schedule((40, 56), 4))
    assert np.isfinite(trial.forecast).all()


def test_all_methods_are_scored_on_the_same_dates(rng):
    y = rng.normal(size=30)
    y[-1] = np.nan
    needy, hopeless = Pin(Spec.of((0, 0, 0), (1, 0, 0, 20))), Pin(Spec.of((0, 0, 0), (1, 0, 0, 40)))
    result = backtest(quarterly(y), [needy, hopeless, Naive()], Schedule((16, 22, 28), 2), 1)
    assert list(result.origins) == [22, 28]
    assert result.table.loc["Naive", "mae"] == pytest.approx(np.abs(y[[22, 23, 28]] - y[[21, 21, 27]]).mean())
    assert result.table["mape"].isna().all()
    assert "no forecast from 1 of the origins" in result.notes[0]
    assert "left out" in result.notes[1] and "needs 41 observations" in result.notes[1]
    with pytest.raises(LagscopeError, match=r"nothing to score.*needs 41"):
        backtest(quarterly(y), [hopeless], Schedule((16,), 2), 1)


def test_a_real_lead_is_told_from_noise(airline):
    twin = Pin(AIRLINE.spec.with_orders(p=1))
    result = backtest(airline, [AIRLINE, twin, Naive()], Schedule.of(144, 12), 12)
    assert list(result.standings) == ["lowest MAE", "within noise", "clearly worse"]
    assert "too little evidence" in backtest(airline, [AIRLINE, Naive()], Schedule.of(144, 12, 1), 12).verdict


@pytest.mark.parametrize("level", [0.0, 9.0], ids=["by RMSE", "by MAE"])
def test_equally_good_methods_are_seldom_told_apart(rng, level):
    schedule, alarms = Schedule.of(144, 12), []
    for _ in range(300):
        errors = level + lfilter([1], [1, -0.6], rng.normal(size=(2, 144)))[:, schedule.rows]
        trials = [
            Trial(Naive(m), e, e, np.array([e, e]), np.array([e, e]), (), "") for m, e in enumerate(errors, 1)
        ]
        alarms.append(Backtest(as_series(np.full(144, level)), schedule, 1, tuple(trials)).standings.iloc[1])
    assert alarms.count("clearly worse") < 0.1 * 300
    assert alarms.count("probably worse") < 0.2 * 300


def test_a_large_lead_that_the_test_cannot_prove_is_not_called_noise():
    schedule = Schedule.of(144, 12)
    ours = np.full(schedule.rows.shape, 15.0)

    def against(errors):
        trials = [
            Trial(Naive(m), e, e, np.array([e, e]), np.array([e, e]), (), "")
            for m, e in enumerate((ours, ours / 15 * np.array(errors)[:, None]), 1)
        ]
        return Backtest(as_series(np.zeros(144)), schedule, 1, tuple(trials))

    usual = against([14, *[17] * 7, *[85] * 4])
    assert usual.standings.iloc[1] == "probably worse"
    assert "from 11 of 12 origins" in usual.verdict
    assert against([*[14] * 8, *[85] * 4]).standings.iloc[1] == "too little evidence"
    assert against([*[14] * 8, *[18] * 4]).standings.iloc[1] == "within noise"


def test_a_constant_series_scores_without_a_mase():
    result = backtest(quarterly([3.0] * 40), contenders([], Automatic(1)), Schedule.of(40, 1, 4), 1)
    assert np.allclose(result.table[["mae", "held_95"]], [0, 1])
    assert result.table["mase"].isna().all()
    assert "within noise" in result.verdict


@pytest.mark.parametrize(
    ("length", "horizon", "origins"), [(144, 12, 12), (9, 2, 12), (5, 1, 3), (999, 7, 60)]
)
def test_origins_leave_a_past_and_end_with_the_series(length, horizon, origins):
    schedule = Schedule.of(length, horizon, origins)
    assert schedule.rows[-1, -1] == length - 1
    assert schedule.origins[0] >= length // 2
    assert len(schedule.origins) <= origins
    assert (np.diff(schedule.origins) > 0).all()


def test_too_long_a_horizon_gets_a_sentence():
    with pytest.raises(LagscopeError, match="needs 16 values"):
        Schedule.of(14, 12)


def test_on_a_mostly_zero_series_a_forecast_of_zero_does_not_win(rng):
    sales, schedule = as_series(rng.poisson(0.3, 400).astype(float)), Schedule.of(400, 14)
    flat = [np.full(schedule.rows.shape, level) for level in (0.0, 0.3)]
    trials = [
        Trial(Naive(m), e, e, np.array([e, e]), np.array([e, e]), (), "") for m, e in enumerate(flat, 1)
    ]
    result = Backtest(sales, schedule, 1, tuple(trials))
    assert result.table["mae"].idxmin() == Naive(1).label
    assert (result.winner, result.standings.iloc[0]) == (Naive(2).label, "lowest RMSE")
