import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lagscope.forecasting.rate import MeanRate, is_slow
from lagscope.monitor import Monitor
from lagscope.reading.in_memory import as_series

RANDOM = np.random.default_rng(3)
DAYS = np.arange(280)


def daily(values):
    return as_series(pd.Series(values, pd.date_range("2024-01-01", periods=len(values)), dtype=float))


def demand(values, horizon=7):
    series = daily(values)
    return MeanRate().train(series, None, Monitor()).after(series, horizon)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (RANDOM.poisson(0.3, 280), True),
        (RANDOM.poisson(0.3, 280) * 19.99, True),
        (np.r_[np.zeros(270), RANDOM.poisson(4, 10)], True),
        (RANDOM.poisson(30, 280), False),
        (RANDOM.poisson(30, 280) * (DAYS % 7 < 4), False),
        (RANDOM.poisson(30, 280) * (DAYS > 200), False),
        (RANDOM.poisson(0.3, 280) - (DAYS == 5) * 9, False),
    ],
    ids=["rare", "rare revenue", "just launched", "brisk", "closed days", "launched", "negative"],
)
def test_which_series_are_slow(values, expected):
    assert is_slow(daily(values)) == expected


def test_rates_add_up_and_intervals_hold_on_lumpy_items():
    random = np.random.default_rng(4)
    sales = (random.random((150, 128)) < random.uniform(0.05, 0.5, (150, 1))) * random.integers(
        1, 5, (150, 128)
    )
    forecasts, actual = [demand(past, 28) for past in sales[:, :100]], sales[:, 100:]
    point, lower, upper = np.array([each.table(90) for each in forecasts]).transpose(2, 0, 1)
    assert point.sum() == pytest.approx(actual.sum(), rel=0.1)
    assert lower.min() == 0 and not np.any(upper % 1)
    assert 0.93 < np.mean(actual <= upper) < 0.99
    enough = [np.quantile(each.paths(500).sum(axis=1), 0.9) for each in forecasts]
    assert 0.83 < np.mean(actual.sum(axis=1) <= enough) < 0.98


def test_steady_poisson_sales_get_poisson_quantiles():
    table = demand(np.tile([0, 1, 0, 2, 0, 0, 1, 0], 60)).table(90)
    assert table["forecast"].iloc[0] == pytest.approx(0.5, rel=0.1)
    assert set(table["upper"]) == {stats.poisson.ppf(0.95, 0.5)}


def test_a_weekend_item_is_forecast_on_weekends():
    table = demand(RANDOM.poisson(2, 277) * (DAYS[:277] % 7 > 4)).table()
    assert list(table.index[table["forecast"] > 0.5].day_name()) == ["Saturday", "Sunday"]


def test_a_dropped_item_fades_and_one_never_sold_is_zero():
    assert demand(np.r_[RANDOM.poisson(2, 80), np.zeros(120)]).table()["forecast"].max() < 0.05
    assert not demand(np.zeros(30)).table().any(axis=None)


def test_the_band_of_slow_takings_holds_the_days_without_a_sale():
    random = np.random.default_rng(0)
    takings = (random.random(600) < 0.5) * random.gamma(4, 5, 600).round(2)
    band, future = demand(takings[:400], 200).table(), takings[400:]
    assert (band["lower"] == 0).all()
    assert np.mean(future <= band["upper"]) > 0.93
