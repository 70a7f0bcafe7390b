"""The reader is right or it asks. Expected values are those written, or pandas' sums of them."""

import numpy as np
import pandas as pd
import pytest

from lagscope import read_series
from lagscope.reading.reader import TOTAL, Ambiguity, ReadOptions, Source, read, read_collection
from tests.reading.made_up import MONTHS, NAMES, PLAIN, VALUES, assert_is_the_series, grid, line, rows

WEEKS = {"ISO": ("2020-08-03", 2020), "epidemiological": ("2025-07-27", 2025)}


def csv(table):
    return table.to_csv(index=False).encode()


def sales_log(seed=0, count=400):
    random = np.random.default_rng(seed)
    days = pd.Timestamp("2024-03-01") + pd.to_timedelta(np.sort(random.integers(0, 60, count)), "D")
    items = random.choice(["Tea", "Bun", "Total Greek yogurt", "Jam"], count, p=[0.6, 0.3, 0.08, 0.02])
    return pd.DataFrame({"Date": days, "Item": items, "Amount": random.integers(100, 900, count) / 10})


def asked(text, **options):
    with pytest.raises(Ambiguity) as caught:
        read_series(text.encode(), **options)
    return caught.value


class TestEveryNumberIsAccountedFor:
    def test_unknown_flags(self):
        text = "Month,Sun\n" + rows("{d:%Y-%m},{v}", 0, 30) + rows("{d:%Y-%m},{v} (provisional)", 30)
        assert asked(text).option == "odd_cells"
        assert_is_the_series(read_series(text.encode(), odd_cells="digits"))
        assert read_series(text.encode(), odd_cells="missing").data.count() == 30

    def test_values_wrapped_over_rows(self):
        text = "".join(line(*VALUES[n : n + 5], separator="  ") for n in range(0, 36, 5))
        assert next(iter(asked(text).answers)) == "wrapped"
        assert list(read_series(text.encode(), layout="wrapped").data) == VALUES

    def test_wrapped_rows_may_hold_one_value_or_two(self):
        content = b"5.5;7.5\n6.5;\n4.5;\n9.5;\n2.5;\n"
        assert list(read_series(content, layout="wrapped").data) == [5.5, 7.5, 6.5, 4.5, 9.5, 2.5]

    def test_rows_whose_dates_are_of_another_kind(self):
        text = "Month,Sales\n" + rows("{d:%Y-%m},{v}", 0, 24) + rows("later,{v}", 24)
        assert "left out 12 with numbers, from row 26" in asked(text).question
        assert "left out 12" in read_series(text.encode(), unsure="read").notes[0]

    @pytest.mark.parametrize(
        "dates", ["5-Feb-2025,5-Feb-2025,5-Feb-2025", "2001-01-01,2002-01-01,2003-01-01"]
    )
    def test_metadata_that_holds_dates(self, dates):
        text = f"Title,Cost,Sales,Step\nPublished,{dates}\nCode,A,B,C\n" + rows("{d:%F},{w},{v},{n}")
        assert_is_the_series(read_series(text.encode(), value="Sales"))

    def test_a_table_that_goes_on_beside_itself(self):
        text = "".join(line(1950 + n, VALUES[n], 1968 + n, VALUES[18 + n]) for n in range(18))
        assert "beside itself" in asked("Year,Catch,Year,Catch\n" + text).question

    def test_twelve_columns_a_year_under_unknown_names(self):
        text = line("Year", *(f"kuu{letter}" for letter in "abcdefghijkl")) + grid()
        assert next(iter(asked(text).answers)) == "across"
        assert_is_the_series(read_series(text.encode(), layout="across"))

    def test_unlike_rows_are_not_added(self):
        text = line("Item", *np.repeat(MONTHS.strftime("%b %Y"), 2)) + line("Tea", *np.repeat(VALUES, 2))
        assert asked(text + line("Jam", *range(72))).option == "layout"
        assert "Each date has 2 rows" in asked(rows("{d:%F},{v}\n{d:%F},{w}")).question


class TestTotals:
    @pytest.mark.parametrize("label", ["Grand total", "Umsatz"])
    def test_a_dated_total(self, label):
        text = "Kind,Month,Sales\n" + rows("Umsatz,{d:%F},{v}") + f"{label},2021-01-05,{sum(VALUES):.1f}\n"
        assert_is_the_series(read_series(text.encode()))
        assert_is_the_series(read_series(f"{text}Mean,2021-01-05,{np.mean(VALUES):.1f}\n".encode()))

    @pytest.mark.parametrize("label", ["Daily total", "Z report", ""])
    @pytest.mark.parametrize("order", [1, -1])
    def test_a_total_for_each_day_of_a_log(self, label, order):
        log = sales_log()
        totals = log.groupby("Date", as_index=False)["Amount"].sum().round({"Amount": 1}).assign(Item=label)
        table = pd.concat([log, totals]).sort_values("Date", kind="stable")[::order]
        assert read_series(csv(table)).data.sum() == pytest.approx(log["Amount"].sum())

    @pytest.mark.parametrize("label", ["Total", "All shops", "Company"])
    def test_a_total_series_is_not_added_to_its_parts(self, label):
        text = (
            "Shop,Month,Sales\n" + rows("A,{d:%F},{v}") + rows("B,{d:%F},{w}") + rows(label + ",{d:%F},900")
        )
        np.testing.assert_allclose(read_series(text.encode(), select=TOTAL).data, 900)
        np.testing.assert_allclose(read_series(text.encode(), select=label).data, 900)

    def test_totals_over_each_of_two_keys(self):
        sizes = {"Both sexes": 3, "Men": 1, "Women": 2}
        table = [
            (month, sex, place, value * size * share)
            for month, value in zip(MONTHS, VALUES, strict=True)
            for sex, size in sizes.items()
            for place, share in (("Canada", 10), ("East", 3), ("West", 7))
        ]
        content = csv(pd.DataFrame(table, columns=["Month", "Sex", "Place", "Jobs"]))
        np.testing.assert_allclose(read_series(content, select=TOTAL).data, 30 * np.array(VALUES))

    def test_bands_of_age_name_series(self):
        text = "Month,Age,Jobs\n" + rows("{d:%F},15-24,{v}\n{d:%F},25-54,{w}\n{d:%F},All ages,900")
        np.testing.assert_allclose(read_series(text.encode(), select=TOTAL).data, 900)

    @pytest.mark.parametrize("levels", [(0, 1), (0, 0, 0, 250), (-1, 1), (0, 1, 1, 2, 3), range(-5, 6)])
    def test_values_that_add_up_by_chance_stay(self, levels):
        random = np.random.default_rng(0)
        for length in (12, 20, 50, 96, 400, 2000):
            values = random.choice(levels, length)
            table = pd.DataFrame({"Day": pd.date_range("2020-01-01", periods=length), "Flow": values})
            assert list(read_series(csv(table)).data) == list(values)

    @pytest.mark.parametrize("length", [8, 36])
    def test_a_series_that_doubles_stays(self, length):
        text = "".join(f"{MONTHS[n]:%F},{2**n}\n" for n in range(length))
        assert read_series(text.encode()).data.sum() == 2**length - 1


class TestLogs:
    def test_totals_of_days_in_any_order_and_of_months(self):
        log = sales_log().assign(Item="Sale")
        days = log.groupby("Date", as_index=False)["Amount"].sum().assign(Item="Z")
        months = log.groupby(log["Date"].dt.month).agg({"Date": "last", "Amount": "sum"}).assign(Item="M")
        days.loc[7, "Amount"] += 5
        table = pd.concat([days, pd.concat([log, months]).sort_values("Date", kind="stable")])
        assert read_series(csv(table)).data.sum() == pytest.approx(log["Amount"].sum())

    def test_a_ledger_with_each_date_once_and_credits_marked(self):
        log = sales_log()
        amounts = log["Amount"].astype(str) + np.resize(["", "", " CR"], len(log))
        table = log.assign(Date=log["Date"].mask(log["Date"].duplicated()), Amount=amounts, Item="Sale")
        expected = (log["Amount"] * np.resize([1, 1, -1], len(log))).groupby(log["Date"]).sum()
        np.testing.assert_allclose(read_series(csv(table)).data.dropna(), expected)

    def test_bookings_of_one_amount(self):
        log = (
            sales_log(count=90)
            .drop(columns="Item")
            .assign(Amount=25, Booking=lambda t: "B" + t.index.astype(str))
        )
        assert read_series(csv(log)).data.sum() == 25 * 90

    def test_a_few_invoices_share_a_day(self):
        log = sales_log().drop_duplicates("Date")[::2].drop(columns="Item").iloc[[0, 1, *range(3, 30), 5]]
        log = log.assign(
            Invoice=[f"A-{n}" for n in range(30)], Date=log["Date"] + pd.to_timedelta(log.index, "D")
        )
        assert read_series(csv(log)).data.sum() == pytest.approx(log["Amount"].sum())

    def test_refunds_are_no_code(self):
        log = sales_log()
        log.loc[::30, "Amount"] = -100
        assert read_series(csv(log)).data.sum() == pytest.approx(log["Amount"].sum())

    def test_every_product_runs_over_the_whole_file(self):
        log = sales_log()
        expected = log.pivot_table("Amount", "Date", "Item", "sum").asfreq("D").fillna(0)
        for table in (log, log.groupby(["Item", "Date"], as_index=False).sum()):
            collection = read_collection(Source("x", csv(table)))
            assert sorted(collection.names) == list(expected)
            for name in collection.names:
                pd.testing.assert_series_equal(
                    collection.series(name).data, expected[name], check_names=False
                )

    def test_a_price_that_stops_early_is_only_flagged(self):
        text = "Product,Month,Price\n" + rows("A,{d:%F},{v}", 0, 30) + rows("B,{d:%F},{w}")
        series = read_series(text.encode(), select="A")
        assert list(series.data) == VALUES[:30]
        assert "stops at Jun 2020, though the file runs to Dec 2020" in series.notes[-1]


class TestDates:
    def test_a_finer_column_of_day_numbers_is_used(self):
        days = pd.date_range("2021-01-01", periods=90)
        numbers = (days - pd.Timestamp("1899-12-30")).days
        table = pd.DataFrame({"when": numbers, "yr": days.year, "month": days.month, "Sales": days.day**2})
        assert list(read_series(csv(table)).data.index) == list(days)

    @pytest.mark.parametrize(
        "ends",
        [
            [f"{2000 + n}-{'03-31' if n < 7 else '12-31'}" for n in range(15)],
            pd.date_range(
                "2000-06",
                periods=15,
                freq=pd.offsets.FY5253(weekday=5, startingMonth=12, variation="nearest"),
            ),
        ],
    )
    def test_a_year_whose_end_moves(self, ends):
        series = read_series(csv(pd.DataFrame({"End": ends, "Profit": VALUES[:15]})))
        assert (series.frequency, list(series.data), series.data.index[0].year) == (
            "yearly",
            VALUES[:15],
            2000,
        )

    @pytest.mark.parametrize("numbering", WEEKS)
    def test_week_53(self, numbering):
        start, year = WEEKS[numbering]
        first = 32 if numbering == "ISO" else 31
        weeks = [(year, week) for week in range(first, 54)] + [(year + 1, week) for week in range(1, 14)]
        text = "Year,Week,Cases\n" + "".join(
            line(*week, value) for week, value in zip(weeks, VALUES, strict=False)
        )
        assert list(read_series(text.encode()).data.index) == list(
            pd.date_range(start, periods=len(weeks), freq="7D")
        )

    def test_a_calendar_of_gaps(self):
        text = "".join(
            f"2020-{1 + n // 3:02}-{1 + n % 3 + 12:02},{value}\n" for n, value in enumerate(VALUES)
        )
        assert asked(text).option == "frequency"

    @pytest.mark.parametrize("form", ["R2.{d.month}.{n}", "109/{d:%m}/{n}", "令和2年{d.month}月{n}日"])
    def test_dates_of_another_calendar(self, form):
        assert "seems to hold dates" in asked("Day,Rate\n" + rows(form + ",{v}", 0, 12)).question

    def test_months_in_an_unknown_language_make_no_series(self):
        text = "Year,Month,Sales\n" + "".join(
            f"{2018 + n // 12},kuu{'abcdefghijkl'[n % 12]},{n}.5\n" for n in range(36)
        )
        assert "part of the date" in asked(text).question


class TestPointing:
    TEXT = "Old,\n2001,5\n2002,6\n\nMonth,Cost,Sales\n" + rows("{d:%Y-%m},{w},{v}") + "2021-01,1,2\n"

    def test_a_table_among_others(self):
        assert_is_the_series(read_series(self.TEXT.encode(), "#3", date="#1", header_row=5, last_row=41))

    def test_headings_that_are_no_dates_still_run_across(self):
        text = (
            line("Item", *(f"{name} plan" for name in NAMES))
            + line("Tea", *VALUES[:12])
            + line("Jam", *range(12))
        )
        assert list(read_series(text.encode(), select="Tea", layout="across").data) == VALUES[:12]

    def test_each_cell_has_its_role(self):
        text = "Report\nMonth,Sales\n" + PLAIN + "Total,1\n"
        roles = read(Source("x", text.encode()), ReadOptions()).glimpse.roles
        assert roles[[0, 1, 2, -1]].tolist() == [
            ["skipped"] * 2,
            ["heading"] * 2,
            ["date", "value"],
            ["skipped"] * 2,
        ]
