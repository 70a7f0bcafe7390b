"""Shops with known opening days. The right forecast of a closed day is exactly zero."""

import holidays
import numpy as np
import pandas as pd
import pytest

from lagscope import search
from lagscope.forecasting.backtest import Schedule, trial_of
from lagscope.forecasting.outlook import ForecastOptions
from lagscope.needs.zeros import find_closed_days, find_dropouts
from lagscope.project import file as project
from lagscope.project.analysis import Analysis
from lagscope.reading.in_memory import as_series
from lagscope.reading.reader import Source

LEVELS = np.array([1000.0, 900, 900, 950, 1200, 1500, 700])


def shop(last="2023-05-31", first="2021-01-04", seed=0):
    dates = pd.date_range(first, last, name="Date")
    noise = np.random.default_rng(seed).normal(0, 0.05, len(dates))
    return pd.Series(LEVELS[dates.day_of_week] * np.exp(noise), dates, name="Sales").round(2)


def is_holiday(dates, country, region=None):
    calendar = holidays.country_holidays(country, region)
    return np.array([day in calendar for day in dates.date])


def hessian_shop(**options):
    y = shop(**options)
    return y.mask((y.index.day_of_week == 6) | is_holiday(y.index, "DE", "HE"), 0.0)


def analysis_of(y, **forecast):
    return Analysis(Source("shop.csv", y.to_csv().encode()), forecast=ForecastOptions(**forecast))


def assert_right(table, future):
    assert (table[future == 0] == 0).all(axis=None)
    assert (table["forecast"] / LEVELS[future.index.day_of_week])[future > 0].between(0.93, 1.07).all()


def test_sundays_and_a_regions_moving_holidays_are_forecast_as_zero():
    y = hessian_shop(last="2023-06-30")
    y["2022-08-01":"2022-08-20"] = 0.0  # a refit
    found, future = search(y[:"2023-03-31"]), y["2023-04-01":]
    assert "Sundays and holidays of Germany" in found.findings[0]
    assert_right(found.forecast(91), future)
    assert_right(found.best.forecast(91), future)


@pytest.mark.parametrize("method", ["model", "automatic", "blend"])
def test_the_page_its_totals_and_a_saved_project_keep_them_closed(method):
    y = hessian_shop()
    analysis = analysis_of(y[:-28], horizon=28, method=method, mean=True)
    outlook = project.load(Source("shop.lagscope", project.save(analysis))).outlook()
    assert_right(outlook.table, y[-28:])
    assert (outlook.forecast.paths(50, 0)[:, y[-28:] == 0] == 0).all()
    total = outlook.totals.iloc[0]
    assert total["lower"] < y[-28:].sum() < total["upper"] < 1.1 * total["lower"]


def test_a_backtest_knows_the_closed_days_of_its_past():
    y = hessian_shop()
    analysis, schedule = analysis_of(y), Schedule.of(len(y), 14, 2)
    for method in (analysis.pin(), analysis.for_backtest(analysis.pin())):
        forecast = trial_of(analysis.reading(), method, schedule).forecast
        assert np.array_equal(forecast == 0, y.to_numpy()[schedule.rows] == 0)


def test_a_shop_that_closes_on_three_days_a_year_stays_open_on_other_holidays():
    y = shop("2023-12-31", "2020-01-06")
    easters = ["2020-04-12", "2021-04-04", "2022-04-17", "2023-04-09"]
    y[pd.to_datetime([*easters, "2020-11-26", "2021-11-25", "2022-11-24", "2023-11-23"])] = 0.0
    y[y.index.strftime("%m-%d") == "12-25"] = 0.0
    assert_right(search(y[:"2023-03-31"]).forecast(275), y["2023-04-01":])


def test_a_weekday_that_has_opened_since_is_forecast_open():
    y = hessian_shop()
    y["2023-03-01":] = shop()["2023-03-01":]
    assert find_closed_days(as_series(y), None).terms[0].closure.weekdays == ()


@pytest.mark.parametrize("rate", [0.3, 2, 5])
def test_chance_zeros_are_no_closure(rate):
    for seed in range(5):
        counts = np.random.default_rng(seed).poisson(rate, 800).astype(float)
        assert (
            find_closed_days(as_series(pd.Series(counts, pd.date_range("2021", periods=800))), None) is None
        )


def test_a_shop_that_has_closed_for_good_keeps_its_last_zeros():
    y = hessian_shop()
    y[-40:] = 0.0
    assert search(y).forecast(7)["forecast"].max() < 200


def test_a_column_that_says_when_it_is_open_is_obeyed():
    y = hessian_shop(last="2023-02-28")
    y["2022-08-01":"2022-08-20"] = y["2023-02-20":"2023-02-22"] = 0.0
    is_open = (y > 0).astype(float).to_frame("Open")
    forecast = search(y[:-14], exog=is_open[:-14]).forecast(14, is_open[-14:])["forecast"]
    assert forecast[y[-14:] == 0].max() < 200 < 800 < forecast[y[-14:] > 0].min()


def test_a_meters_dropouts_change_no_forecast_and_the_night_stays(rng):
    hours = pd.date_range("2024-03-04", periods=1500, freq="h")
    load = pd.Series(500 + 100 * np.sin(np.arange(1500) * np.pi / 12) + rng.normal(0, 5, 1500), hours)
    is_out = np.isin(np.arange(1500), [300, 301, 302, 1480, 1490])
    dropped, missing = (search(load.mask(is_out, value)).forecast(24) for value in (0.0, np.nan))
    pd.testing.assert_frame_equal(dropped, missing)
    assert find_dropouts(as_series((load - 405).clip(lower=0)[:1490])) is None
    assert find_dropouts(as_series((load - 397).clip(lower=0))) is None
