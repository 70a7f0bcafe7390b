"""Calendars, repeated dates and the user's adjustments. pandas gives the expected values."""

import numpy as np
import pandas as pd
import pytest

from lagscope import LagscopeError, read_series
from lagscope.reading.reader import Ambiguity, ReadOptions, Source, read


def made_up(index, name="Sales"):
    return pd.Series(
        np.random.default_rng(len(index)).integers(10, 90, len(index)).astype(float), index, name=name
    )


def file_of(data):
    return data.to_csv(index_label="Date").encode()


def assert_same(series, expected):
    assert list(series.data.index) == list(expected.index)
    np.testing.assert_allclose(series.data, expected)


@pytest.mark.parametrize(
    ("step", "name", "period"),
    [
        ("min", "minutely", 60),
        ("15min", "every 15 minutes", 96),
        ("h", "hourly", 24),
        ("6h", "every 6 hours", 4),
        ("D", "daily", 7),
        ("B", "business-daily", 5),
        (pd.offsets.CustomBusinessDay(weekmask="1111110"), "business-daily", 6),
        (pd.offsets.CustomBusinessDay(weekmask="1111001"), "business-daily", 5),
        *((f"W-{day}", "weekly", 52) for day in ("MON", "WED", "SAT", "SUN")),
        ("2W-FRI", "every 2 weeks", 26),
        ("4W-SUN", "every 4 weeks", 13),
        ("10D", "every 10 days", 1),
        ("SMS-16", "twice-monthly", 24),
        ("MS", "monthly", 12),
        ("QS", "quarterly", 4),
        ("6MS", "half-yearly", 2),
        ("YS", "yearly", 1),
        ("5YS", "every 5 years", 1),
    ],
)
def test_missing_dates_become_gaps_and_the_future_runs_on(step, name, period):
    dates = pd.date_range("1801-01-01", periods=65, freq=step)
    data = made_up(dates[:60])
    data.iloc[[7, 20, 21]] = np.nan
    series = read_series(file_of(data.dropna()))
    assert_same(series, data)
    assert (series.frequency, series.period) == (name, period)
    assert list(series.future_index(5)) == list(dates[60:])
    assert "Left 3 gaps" in series.notes[-1]


@pytest.mark.parametrize(
    ("step", "start"),
    [("ME", "MS"), ("BME", "MS"), ("WOM-1FRI", "MS"), ("QE", "QS"), ("YE", "YS"), ("SME", "SMS-16")],
)
def test_periods_are_dated_at_their_start(step, start):
    data = made_up(pd.date_range("2001-01-01", periods=30, freq=step))
    assert_same(
        read_series(file_of(data)), data.set_axis(pd.date_range("2001-01-01", periods=30, freq=start))
    )


def test_a_week_moved_by_a_holiday_keeps_its_place():
    data = made_up(pd.date_range("2020-01-03", periods=40, freq="W-FRI"))
    assert_same(
        read_series(file_of(data.rename({pd.Timestamp("2020-04-10"): pd.Timestamp("2020-04-09")}))), data
    )


def test_a_drifting_clock():
    data = made_up(pd.date_range("2020-01-01", periods=200, freq="5min"))
    drift = pd.to_timedelta(np.random.default_rng(0).integers(-9, 10, 200), "s")
    assert_same(read_series(file_of(data.set_axis(data.index + drift))), data)


def test_a_few_weekend_rows_are_kept():
    days = pd.bdate_range("2020-01-01", "2020-06-26").union(pd.to_datetime(["2020-02-02", "2020-06-27"]))
    data = made_up(days)
    reading = read(Source("x", pd.DataFrame({"Sales": data, "Twice": 2 * data}).to_csv().encode()))
    assert_same(reading.series, data)
    assert reading.series.future_index(1)[0] == pd.Timestamp("2020-06-29")
    np.testing.assert_array_equal(reading.columns["Twice"], 2 * data)


class TestRepeats:
    DAILY = made_up(pd.date_range("2020-01-01", periods=60))
    LOG = made_up(
        pd.Timestamp("2020-01-01")
        + pd.to_timedelta(np.random.default_rng(1).integers(0, 40 * 86400, 300), "s")
    ).loc[lambda log: log.index.day != 9]

    def test_identical_rows_are_kept_once(self):
        assert_same(read_series(file_of(pd.concat([self.DAILY, self.DAILY]))), self.DAILY)

    def test_a_second_value_for_a_date_is_a_question(self):
        content = file_of(pd.concat([self.DAILY, self.DAILY[5:6] + 1]))
        with pytest.raises(Ambiguity, match="different values for 6 Jan 2020"):
            read_series(content)
        assert read_series(content, repeats="last").data.sum() == self.DAILY.sum() + 1

    @pytest.mark.parametrize("order", [1, -1])
    def test_of_two_values_the_one_in_line_is_kept(self, order):
        series = read_series(file_of(pd.concat([self.DAILY, self.DAILY[5:6] * 100][::order])))
        assert_same(series, self.DAILY)
        assert "6 Jan 2020" in series.notes[-1]

    def test_a_log_is_summed(self):
        assert_same(read_series(file_of(self.LOG)), self.LOG.resample("D").sum(min_count=1))

    def test_a_log_with_dates_alone_keeps_its_equal_rows(self):
        log = pd.Series(1.0, self.LOG.index.normalize(), name="Quantity")
        assert_same(read_series(file_of(log)), log.resample("D").sum(min_count=1))

    def test_readings_are_averaged_when_heading_and_course_agree(self):
        readings = pd.Series(
            np.sin(self.LOG.index.day / 5) + self.LOG / 900, self.LOG.index, name="Temperature"
        )
        assert_same(read_series(file_of(readings)), readings.resample("D").mean())
        for doubtful in (readings.rename("pH"), self.LOG.rename("Temperature")):
            with pytest.raises(Ambiguity, match="readings and not amounts"):
                read_series(file_of(doubtful))

    @pytest.mark.parametrize("heading", ["Price", "Total price", "Net weight"])
    def test_a_heading_alone_makes_no_means(self, heading):
        assert read_series(file_of(self.LOG.rename(heading))).data.sum() == self.LOG.sum()

    def test_resampling_by_count_counts_transactions(self):
        series = read_series(file_of(self.LOG), resample="weekly", resample_by="count", keep_partial=True)
        assert_same(series, self.LOG.resample("W").count())

    @pytest.mark.parametrize("rule", ["sum", "mean", "first", "last", "count"])
    def test_the_rule_can_be_changed(self, rule):
        series = read_series(file_of(self.LOG), repeats=rule, empty="zeros")
        assert_same(series, self.LOG.sort_index().resample("D").agg(rule).fillna(0))

    def test_the_period_can_be_changed(self):
        assert_same(read_series(file_of(self.LOG), frequency="weekly"), self.LOG.resample("W").sum())

    def test_rows_are_counted_when_nothing_can_be_added(self):
        dates = self.LOG.index.sort_values()
        table = pd.DataFrame(
            {"Receipt": np.arange(len(dates)) // 2 + 1, "Item": np.resize(["Tea", "Bun", "Jam"], len(dates))},
            dates,
        )
        counts = self.LOG.resample("D").count()
        assert_same(read_series(file_of(table), empty="zeros"), counts)
        assert read_series(file_of(table), select="Tea").data.sum() == (table["Item"] == "Tea").sum()


class TestAdjustments:
    DATA = made_up(pd.date_range("2020-01-15", "2020-06-20"))

    def test_partial_end_periods_are_left_out_and_named(self):
        series = read_series(file_of(self.DATA), resample="monthly")
        assert_same(series, self.DATA.resample("MS").sum()[1:-1])
        assert "Left out Jan 2020 and Jun 2020" in series.notes[-1]

    def test_they_can_be_kept(self):
        series = read_series(file_of(self.DATA), resample="weekly", resample_by="mean", keep_partial=True)
        assert_same(series, self.DATA.resample("W").mean())

    def test_a_month_of_business_days_is_whole(self):
        data = made_up(pd.bdate_range("2020-02-01", "2020-05-31"))
        assert_same(read_series(file_of(data), resample="monthly"), data.resample("MS").sum())

    def test_only_a_coarser_frequency_will_do(self):
        with pytest.raises(LagscopeError, match="no coarser"):
            read_series(file_of(self.DATA), resample="hourly")

    def test_trimming_includes_both_ends(self):
        assert_same(
            read_series(file_of(self.DATA), since="2020-02-03", until="2020-04"),
            self.DATA["2020-02-03":"2020-04"],
        )

    def test_a_stretch_treated_as_missing_keeps_its_values_aside(self):
        reading = read(Source("x", file_of(self.DATA)), ReadOptions(masked=(("2020-06-10", "2020-06-20"),)))
        assert_same(reading.series, self.DATA.mask(self.DATA.index >= "2020-06-10"))
        assert list(reading.hidden) == list(self.DATA["2020-06-10":])

    def test_a_mask_that_covers_nothing_says_so(self):
        assert "holds no value" in read_series(file_of(self.DATA), masked=[("2019", "2019")]).notes[-1]

    def test_a_closure_leaves_no_short_sum_behind(self):
        series = read_series(file_of(self.DATA), resample="monthly", masked=[("2020-03-10", "2020-03-12")])
        assert series.data.isna().tolist() == [False, True, False, False]


@pytest.mark.parametrize(("step", "answers"), [("h", 1), ("D", 2)])
def test_a_mistyped_year_is_asked_about(step, answers):
    data = made_up(pd.date_range("2020-01-01", periods=200, freq=step))
    content = file_of(data).replace(b"2020-01-05", b"2920-01-05", 1)
    with pytest.raises(Ambiguity, match="5 Jan 2920") as asked:
        read_series(content)
    assert len(asked.value.answers) == answers
    assert read_series(content, until=next(iter(asked.value.answers))).data.count() == 199
