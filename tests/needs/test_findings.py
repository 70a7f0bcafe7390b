"""Series made with known effects, and the findings that they must give."""

import holidays
import numpy as np
import pandas as pd
import pytest
from dateutil.easter import easter

from benchmarks.identification import NON_SEASONAL, ORDER_FAMILIES
from lagscope import fit, search
from lagscope.model.simulate import Process, simulate
from lagscope.needs.treatment import findings_of
from lagscope.reading.in_memory import as_series
from lagscope.regressors.plan import Day

WEEK = np.array([5.0, 6, 6, 5, 4, -11, -15])


def decisive(y):
    return {each.name: each for each in findings_of(as_series(y), None) if each.is_decisive}


def daily(years, seed=0):
    dates = pd.date_range("2021-01-04", periods=round(365 * years))
    return pd.Series(
        100 + np.resize(WEEK, len(dates)) + simulate(Process(ar=(0.5,)), len(dates), seed), dates
    )


def monthly(n, seed=0):
    steps = np.arange(n)
    noise = np.random.default_rng(seed).normal(0, 4, n)
    return pd.Series(
        400 + steps + 40 * np.sin(steps * np.pi / 6) + noise, pd.date_range("2010-01", periods=n, freq="MS")
    )


def is_off(dates, country, region=None):
    calendar = holidays.country_holidays(country, region)
    return np.array([day in calendar and day.weekday() < 5 for day in dates.date])


def test_clean_series_get_nothing(passengers):
    random, families = np.random.default_rng(0), [*ORDER_FAMILIES.values(), *NON_SEASONAL.values()]
    calendars = [("MS", 144), ("D", 600), ("W", 200), ("h", 600)]
    found = [
        decisive(pd.Series(simulate(family(random), n, random), pd.date_range("2021", periods=n, freq=step)))
        for family in families
        for step, n in calendars
        if family is not ORDER_FAMILIES["Airline"] or step == "MS"
    ]
    assert sum(map(bool, found)) <= 0.05 * len(found)
    assert search(passengers).findings == []


@pytest.mark.parametrize(("country", "region"), [("US", None), ("AT", None), ("AU", "VIC")])
def test_the_country_is_found_and_its_next_holidays_are_forecast(country, region):
    y = daily(3.3)
    y -= 20 * is_off(y.index, country, region)
    past, future = y[:-120], y[-120:]
    (term,) = decisive(past)["Holidays"].terms
    assert (term.country, term.region) == (country, region)
    found, off = search(past), is_off(future.index, country, region)
    for forecast in (found.forecast(120), found.best.forecast(120)):
        assert (forecast["forecast"] - future)[off].abs().max() < 4


@pytest.mark.parametrize("seed", range(4))
def test_stormy_days_name_no_country(seed):
    y = daily(2, seed)
    assert "Holidays" not in decisive(y - 8 * (np.random.default_rng(seed).random(len(y)) < 0.05))


def test_where_only_some_dates_matter_they_are_named_and_no_country_is():
    y = daily(4)
    y += 25 * y.index.strftime("%m-%d").isin(["02-14", "12-24"])
    finding = decisive(y)["Special days"]
    assert Day("02-14") in finding.terms[0].days
    assert "14 February" in finding.sentence and "holidays" not in finding.sentence


@pytest.mark.parametrize(("step", "n", "year"), [("D", 600, 365.25), ("W", 70, 365.25 / 7)])
def test_the_year_is_found_before_two_cycles(step, n, year):
    truth = (
        100
        + 20 * np.sin(2 * np.pi * np.arange(n + 20) / year)
        + 10 * np.cos(4 * np.pi * np.arange(n + 20) / year)
    )
    y = pd.Series(
        truth[:n] + np.random.default_rng(0).normal(size=n), pd.date_range("2021", periods=n, freq=step)
    )
    assert "Year" in decisive(y)
    assert np.abs(search(y).forecast(20)["forecast"] - truth[n:]).max() < 2.5


def test_hours_get_the_week_and_their_holidays():
    hours = pd.date_range("2023-01-02", "2023-10-03 23:00", freq="h")
    is_free = (hours.day_of_week > 4) | is_off(hours, "DE")
    truth = 50 + np.sin(np.pi * hours.hour / 24) ** 2 * np.where(is_free, 8, 30)
    y = pd.Series(truth + simulate(Process(ar=(0.7,)), len(hours), 0) / 2, hours)
    found = search(y[:-48])
    assert found.blend.voices[0].leader.spec.periods == (24, 168)
    # The last day is German Unity Day, which the history has not seen.
    assert np.abs(found.forecast(48)["forecast"] - truth[-48:]).max() < 3


def test_a_smooth_weekend_is_found_under_the_weather():
    hours = pd.date_range("2025-02-03", periods=24 * 7 * 20, freq="h")
    day = 150 * np.sin(np.pi * hours.hour / 24) ** 2 * np.where(hours.day_of_week > 4, 0.5, 1)
    assert "Week" in decisive(pd.Series(900 + day + 15 * simulate(Process(ar=(0.98,)), len(hours), 0), hours))


def test_paydays_and_easter():
    y = daily(2)
    (term,) = decisive(y + 6 * y.index.day.isin([25, 26, 27]))["Paydays"].terms
    assert (term.days, term.lasts) == ((25,), 3)
    y = monthly(180)
    assert "Easter" in decisive(
        y + 60 * np.array([easter(date.year).month == date.month for date in y.index])
    )


def test_a_lockdown_is_one_finding_and_is_not_replayed_as_a_season():
    truth = monthly(156)
    y = truth.copy()
    y["2020-03":"2020-08"] *= [0.6, 0.1, 0.2, 0.4, 0.6, 0.8]
    assert list(found := decisive(y[:-12])) == ["Disruption in Mar 2020"]
    assert found["Disruption in Mar 2020"].picture.index[-1] == pd.Timestamp("2020-08")
    assert (search(y[:-12]).forecast(12)["forecast"] - truth[-12:]).abs().max() < 15


def test_a_closure_of_days_has_a_start_and_an_end():
    y = daily(1)
    y["2021-08-02":"2021-08-22"] = 0
    (finding,) = decisive(y).values()
    assert finding.terms[0].stretches == (("2021-08-02", "2021-08-22"),)


def test_a_price_with_wild_spells_gets_nothing_but_its_typing_error():
    random, dates = np.random.default_rng(0), pd.bdate_range("2019", periods=1200)
    returns = random.standard_t(3, 1200) * 0.01
    returns[900:930] = returns[900:930] * 5 + 0.04
    price = pd.Series(100 * np.exp(returns.cumsum()), dates)
    assert decisive(price) == {}
    price.iloc[500] *= 10
    assert dates[500] in decisive(price)["Odd values"].picture.index


def test_odd_values_and_a_shift_have_their_dates_and_size():
    y = pd.Series(np.random.default_rng(0).normal(50, 1, 120), pd.date_range("1900", periods=120, freq="YS"))
    y["1950":] -= 5
    y["1925"] += 12
    found = decisive(y)
    assert list(found["Odd values"].picture.index.year) == [1925]
    assert search(y).best.coefficients.loc["step 1950-01-01", "estimate"] == pytest.approx(-5, abs=0.5)


def test_a_part_period_is_pointed_out_and_fit_adds_nothing():
    truth = monthly(61)
    y = truth[:60].copy()
    y.iloc[-1] *= 0.1
    found = search(y)
    assert "part period" in found.findings[0]
    assert found.forecast(1)["forecast"].item() == pytest.approx(truth.iloc[-1], rel=0.04)
    assert fit(y, (0, 1, 1)).nobs == 59 and search(y, plain=True).findings == []


def test_years_of_hours_with_many_gaps_are_fitted_on_the_latest():
    hours = pd.date_range("2020-01-06", periods=20_000, freq="h")
    shape = 100 + 20 * np.sin(np.arange(len(hours)) * np.pi / 12) - 15 * (hours.day_of_week > 4)
    y = pd.Series(shape + simulate(Process(ar=(0.7,)), len(hours), 0), hours)
    assert "Older values" not in decisive(y)
    y.iloc[50:9_000:40] = np.nan
    best = search(y[:-48]).best
    assert best.series.data.count() == 10_000
    assert best.forecast(48)["forecast"].to_numpy() == pytest.approx(shape[-48:], abs=3)


@pytest.mark.parametrize("seed", range(4))
def test_one_large_order_is_no_holiday_and_no_yearly_peak(seed):
    weeks = pd.date_range("2022-01-02", periods=70, freq="W")
    orders = pd.Series(np.random.default_rng(seed).gamma(2, 30, 70).round(), weeks)
    orders.iloc[[9, 30]], orders["2022-12-11"] = 0, 900
    assert set(decisive(orders)) <= {"Odd values"}
    assert search(orders).forecast(52)["forecast"].max() < 200
