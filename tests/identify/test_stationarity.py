import numpy as np
import pandas as pd
import pytest
from statsmodels.tsa.seasonal import STL
from statsmodels.tsa.stattools import adfuller

from benchmarks.datasets import competition, reference
from lagscope.identify.differencing import suggest_difference, suggest_seasonal_difference
from lagscope.identify.seasonality import decompose_series, noise_strength, season
from lagscope.identify.spread import spread_level, suggest_transform
from lagscope.identify.steadiness import over_differencing, rolling, steadiness
from lagscope.identify.unit_roots import adf, kpss, stationarity
from lagscope.model.simulate import Process, simulate
from lagscope.model.spec import Spec
from lagscope.series.transforms import IDENTITY, LOG, differenced


@pytest.mark.parametrize(("n", "d"), [(12, 0), (150, 1), (150, 0), (9_000, 1)])
def test_adf_matches_statsmodels(n, d):
    values = simulate(Process(ar=(0.5,), d=d), n, seed=n)
    found = adf(values)
    expected = adfuller(values, found.lags, autolag=None, result_object=True)
    assert (found.statistic, found.p_value) == pytest.approx((expected.statistic, expected.pvalue), rel=1e-6)


def test_a_seasonal_difference_is_not_suggested_where_it_would_remove_a_regressor(passengers):
    logs, july = np.log(passengers.values), pd.DataFrame({"July": 1.0 * (np.arange(144) % 12 == 6)})
    found = suggest_seasonal_difference(logs, 12, july)
    assert (found.value, "“July”" in found.reason) == (0, True)
    assert suggest_seasonal_difference(logs, 12, july.assign(July=np.eye(144)[6])).value == 1


def test_kpss_matches_r_and_gives_the_airline_data_its_ordinary_difference(passengers):
    logs = np.log(passengers.values)
    test = kpss(differenced(logs, (12,)))
    # R: urca::ur.kpss(diff(log(AirPassengers), 12), use.lag = 2).
    assert (test.statistic, test.lags) == (pytest.approx(0.5366879), 2)
    assert suggest_difference(logs, (12,)).value == 1


def test_p_values_beyond_the_table_say_so(passengers, airline_changes):
    assert (kpss(passengers.values).p_text, kpss(airline_changes).p_text) == ("< 0.01", "> 0.10")


def test_each_pair_of_answers_has_its_verdict():
    noise = simulate(Process(), 300, seed=1)
    assert stationarity(noise).outcome == "stationary"
    assert stationarity(noise.cumsum()).outcome == "not stationary"
    assert stationarity(noise + np.linspace(0, 1, 300)).outcome == "disagree"
    assert stationarity(noise[:14]).outcome == "undecided"
    assert stationarity(np.arange(50.0)).outcome == "untested"


def test_seasonal_strength_matches_r_and_statsmodels(passengers):
    logs = np.log(passengers.values)
    parts = STL(logs, period=12, seasonal=11, seasonal_deg=0).fit()
    strength = season(logs, 12).strength
    assert strength == pytest.approx(1 - parts.resid.var() / (parts.resid + parts.seasonal).var(), abs=0.002)
    # R: forecast:::seas.heuristic, of the logs and of the counts.
    assert (strength, season(passengers.values, 12).strength) == pytest.approx((0.964454, 0.940673), abs=5e-4)


@pytest.mark.parametrize(("n", "m"), [(16, 4), (25, 12), (36, 12), (144, 12), (1_000, 7), (156, 52)])
def test_noise_rarely_passes_for_a_season(n, m):
    random = np.random.default_rng(n)
    strengths = np.array([season(random.normal(size=n), m).strength for _ in range(150)])
    assert np.mean(strengths > noise_strength(n, m)) < 0.04
    assert noise_strength(n, m) < np.quantile(strengths, 0.99) + 0.1


def test_under_three_cycles_the_evidence_is_called_weak(passengers):
    assert "weak evidence" in suggest_seasonal_difference(passengers.values[-30:], 12).reason
    assert "weak evidence" not in suggest_seasonal_difference(passengers.values[-40:], 12).reason


def test_the_differences_agree_with_auto_arima():
    agreements = []
    for case in [case for case in reference("auto_arima") if case["collection"] == "M3"]:
        series = competition("M3")[case["series"]]
        values = np.asarray(series.x, dtype=float)
        D = suggest_seasonal_difference(values, series.period).value
        d = suggest_difference(values, (series.period,) * D).value
        agreements.append((d, D) == (case["order"][1], case["seasonal_order"][1]))
    assert np.mean(agreements) > 0.99


def test_gaps_are_bridged_for_the_tests_and_left_out_of_the_remainder(passengers):
    logs = np.log(passengers.data)
    logs.iloc[[0, 30, 31, 77]] = np.nan
    assert suggest_seasonal_difference(logs.to_numpy(), 12).value == 1
    assert steadiness(logs.to_numpy(), Spec.of((0, 1, 0), (0, 1, 0, 12))).tests.outcome == "stationary"
    parts = decompose_series(logs, 12)
    assert parts["remainder"].isna().sum() == 3
    np.testing.assert_allclose(parts.sum(axis=1, skipna=False), logs.iloc[1:])


def test_over_differencing_shows_in_the_lag_one_acf_and_the_standard_deviation(passengers):
    logs = np.log(passengers.values)
    assert over_differencing(logs, steadiness(logs, Spec.of((0, 1, 0), (0, 1, 0, 12))), [1]) == []
    assert over_differencing(logs, steadiness(logs, Spec.of((0, 2, 0), (0, 1, 0, 12))), [1]) == [
        "the lag-1 ACF is −0.67",
        "the standard deviation is lower with d = 1",
    ]


def test_a_seasonal_difference_is_blamed_only_where_none_is_suggested():
    noise = simulate(Process(), 520, seed=0)
    now = steadiness(noise, Spec.of((0, 0, 0), (0, 1, 0, 52)))
    assert over_differencing(noise, now, [0]) == ["the standard deviation is lower with D = 0"]
    assert over_differencing(noise, now, [1]) == []


@pytest.mark.parametrize(("slope", "expected"), [(0, IDENTITY), (0.3, IDENTITY), (1, LOG)])
def test_the_log_is_suggested_when_the_spread_follows_the_level(slope, expected):
    level = np.repeat(np.geomspace(100, 1_000, 50), 12)
    values = level + 5 * (level / 100) ** slope * simulate(Process(), 600, seed=2)
    assert spread_level(values, 12).power == pytest.approx(1 - slope, abs=0.11)
    assert suggest_transform(values, 12).value == expected


def test_the_log_is_not_suggested_with_a_zero(passengers):
    assert suggest_transform(np.r_[0, passengers.values], 12).value == IDENTITY


def test_the_rolling_band_covers_whole_windows_only(passengers):
    table, first_year = rolling(passengers.data, 12), passengers.values[:12]
    assert len(table) == 144 - 11
    assert table.iloc[0][["mean", "upper"]].tolist() == pytest.approx(
        [first_year.mean(), first_year.mean() + first_year.std(ddof=1)]
    )


def test_a_regressor_late_in_a_trend_does_not_hide_the_season(rng):
    steps = np.arange(300)
    is_late = (steps >= 280).astype(float)
    values = 0.3 * steps + 2 * np.sin(steps * np.pi / 6) + rng.normal(0, 0.3, 300) - 10 * is_late
    assert suggest_seasonal_difference(values, 12, pd.DataFrame({"late": is_late})).value == 1
