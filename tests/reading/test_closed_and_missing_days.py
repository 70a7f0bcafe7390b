"""Days without a row. The expected values are worked out with pandas."""

import numpy as np
import pandas as pd

from lagscope import read_series
from lagscope.reading.reader import TOTAL


def extract(days, rates, closed=()):
    dates, random = pd.date_range("2023-01-02", periods=days, name="Date"), np.random.default_rng(3)
    sold = pd.DataFrame({f"item {n}": random.poisson(rate, days) for n, rate in enumerate(rates)}, dates)
    sold.iloc[list(closed)] = 0
    rows = sold.rename_axis(columns="Product").stack().rename("Units").reset_index().query("Units > 0")
    return rows.to_csv(index=False).encode(), sold


def test_a_day_without_a_row_is_zero_for_an_item_and_for_the_total():
    content, sold = extract(90, [0.5, 9, 9, 9, 9], [20, 21, 50])
    np.testing.assert_array_equal(read_series(content, select="item 0").data, sold["item 0"])
    np.testing.assert_array_equal(read_series(content, select=TOTAL).data, sold.sum(axis=1))


def test_a_weekday_that_is_always_empty_stays_zero_on_a_daily_calendar():
    content, sold = extract(90, [9] * 5, range(6, 90, 7))
    np.testing.assert_array_equal(
        read_series(content, select="item 0", frequency="daily").data, sold["item 0"]
    )


def csv(data):
    return data.rename("Sales").to_csv(index_label="Date").encode()


def test_a_rare_sunday_does_not_shift_the_week():
    days = pd.date_range("2024-01-01", periods=84)
    sales = pd.Series(np.random.default_rng(0).normal(100, 3, 84) + 60 * (days.day_of_week == 5), days)
    series = read_series(csv(sales[(days.day_of_week < 6) | (days == "2024-02-04")]))
    assert series.period == 6
    np.testing.assert_allclose(series.data, sales[days.day_of_week < 6])


def test_a_logs_rare_saturday_joins_the_sunday():
    content, sold = extract(90, [9] * 5, [row for row in range(5, 90, 7) if row != 33])
    sold.iloc[34] += sold.iloc[33]
    sold = sold[sold.index.day_of_week != 5]
    np.testing.assert_array_equal(read_series(content, select="item 0").data, sold["item 0"])
    np.testing.assert_array_equal(read_series(content, series_by=()).data, sold.sum(axis=1))


def test_a_sum_that_lacks_much_is_a_gap():
    days = pd.Series(np.arange(91.0) % 9, pd.date_range("2024-01-01", periods=91))
    days = days.drop(days.index[[5, *range(40, 50)]])
    sums = days.resample("MS").sum()
    np.testing.assert_allclose(read_series(csv(days), resample="monthly").data, sums * [1, np.nan, 1])
    np.testing.assert_allclose(read_series(csv(days), resample="monthly", raw_sums=True).data, sums)


def test_weeks_are_split_between_months():
    weeks = pd.Series(70.0, pd.date_range("2023-12-31", periods=20, freq="W"))
    months = read_series(csv(weeks), resample="monthly").data
    assert months.index[0] == pd.Timestamp("2024-01-01")
    np.testing.assert_allclose(months, [310, 290, 310, 300])
