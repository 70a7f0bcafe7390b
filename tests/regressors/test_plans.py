"""What a planner uploads: plans, lists of dates, coarser files, and text as people spell it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from components import remedies
from lagscope.errors import DataError
from lagscope.forecasting.backtest import Schedule
from lagscope.forecasting.pins import Pin
from lagscope.forecasting.scores import backtest
from lagscope.model.spec import Spec
from lagscope.reading.reader import Source
from lagscope.regressors import editing
from lagscope.regressors.design import Design
from lagscope.regressors.future import Future, MissingFuture
from lagscope.regressors.origin import at_origin
from lagscope.regressors.plan import Column, Entry, RegressorError, RegressorFile, RegressorPlan
from lagscope.regressors.typed import typed_number
from tests.regressors.builders import ar1, design, file, flags, reading


def uploaded(data, *files, plan=None):
    plan = plan or RegressorPlan()
    for each in files:
        plan = editing.with_file(plan, data, each)
    return plan


def dates(name, *days):
    return RegressorFile(Source(name, "\n".join(["date", *days]).encode()))


def record(data, plan):
    result = backtest(data, [Pin(Spec.of((0, 0, 0), constant=True), plan)], Schedule.of(200, 6), 1)
    return result.table["held_95"].iloc[0], result.coverage(result.winner)


def test_a_plan_is_known_in_advance_whether_it_came_in_one_file_or_two():
    price = 10 + 3 * ar1(206, 1)
    sales = 100 - 5 * price[:200] + ar1(200, 2, phi=0)
    data = reading(sales)
    one = uploaded(data, file(price=price))
    two = uploaded(
        data, file("past.csv", price=price[:200]), file("plan.csv", "2023-07-20", price=price[200:])
    )
    held, sentence = record(data, one)
    assert held > 0.88 and "“price” was taken as known in advance" in sentence
    assert record(data, two) == record(reading(sales, price=price), RegressorPlan((Column("price"),)))
    assert record(data, two) == (held, sentence)
    for plan in (one.with_terms(Column("price", known=False)), replace(two, files=two.files[:1])):
        held, sentence = record(data, plan)
        assert held < 0.4 and "“price” was frozen at the last value" in sentence


def test_a_typed_future_is_a_plan_and_a_rule_is_none():
    data, typed = reading(np.ones(20), x=ar1(25)[:20]), (Entry("x", "2023-01-21", 1.0),)
    assert design(data, Column("x"), typed=typed).is_known(Column("x"))
    held = Column("x", future="hold")
    assert not design(reading(np.ones(20), x=ar1(25)), held).is_known(held)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "planned",
    [
        dates("next.csv", "2023-01-22", "2023-01-24"),
        dates("promotions.csv", "2023-01-22", "2023-01-24"),
        dates("next.csv", "2023-01-15", "2023-01-22", "2023-01-24"),
    ],
)
def test_past_and_planned_dates_join(planned, order):
    data = reading(np.ones(20))
    plan = uploaded(data, *[dates("promotions.csv", "2023-01-03", "2023-01-15"), planned][::order])
    chosen = Design.of(plan, data)
    assert list(np.flatnonzero(chosen.matrix["promotions dates"])) == [2, 14]
    assert Future.of(chosen, 4).matrix().to_numpy().tolist() == [[0], [1], [0], [1]]


def test_planned_dates_join_the_list_with_the_likest_name_and_two_histories_stay_apart():
    data = reading(np.ones(20))
    past = dates("fairs.csv", "2023-01-03"), dates("strikes.csv", "2023-01-05", "2023-01-23")
    fairs, strikes = uploaded(data, *past, dates("fairs_planned.csv", "2023-01-22")).terms
    assert (fairs.dates, strikes.dates) == (("2023-01-03", "2023-01-22"), ("2023-01-05", "2023-01-23"))


def test_planned_dates_can_be_the_future_of_a_flag():
    data = reading(np.ones(20), promo=flags(20))
    plan = uploaded(data, dates("next.csv", "2023-01-22"), plan=RegressorPlan((Column("promo"),)))
    with pytest.raises(RegressorError, match="Upload the past dates too") as refusal:
        Design.of(plan, data)
    mended = Design.of(refusal.value.remedies[0].plan, data)
    assert list(Future.of(mended, 3).matrix()["promo"]) == [0, 1, 0]


def test_text_matches_whatever_its_case():
    data = reading(np.ones(6), deal=["None", "Half price", "none", "None", "Half price", "HALF PRICE"])
    ahead = file("plan.csv", "2023-01-07", deal=["half Price", "NONE"])
    chosen = design(data, Column("deal"), files=(ahead,), typed=(Entry("deal", "2023-01-09", "half price"),))
    assert chosen.given["deal"].levels == ("Half price", "None")
    assert list(Future.of(chosen, 3).inputs["deal"]) == ["Half price", "None", "Half price"]


@pytest.mark.parametrize("promo", [[0, 0, 1, 0, 0, 1], ["a", "a", "b", "a", "a", "b"]])
def test_a_flag_that_ends_on_is_not_held_unasked(promo):
    data = reading(np.ones(5), promo=promo, price=[4, 5, 6, 7, 8])
    with pytest.raises(MissingFuture) as missing:
        Future.of(design(data, Column("promo"), Column("price")), 3).matrix()
    off, on = missing.value.remedies
    assert (remedies.label(off), remedies.label(on)) == (
        "Switch “promo” off, and hold the others",
        "Keep “promo” on, and hold the others",
    )
    for remedy, expected in ((off, [1, 0, 0]), (on, [1, 1, 1])):
        assert Future.of(Design.of(remedy.plan, data), 3).matrix().to_numpy().T.tolist() == [
            expected,
            [8] * 3,
        ]


def test_a_backtest_does_not_see_a_flag_that_is_switched_off_and_unknown():
    chosen = design(reading(np.ones(6), promo=[0, 1, 1, 1, 0, 1]), Column("promo", future="off"))
    assert list(at_origin(chosen, 3, 3).future.matrix()["promo"]) == [0, 0, 0]


@pytest.mark.parametrize(
    ("step", "start", "stride", "code"),
    [
        ("D", "2023-01-01", "MS", "M"),
        ("D", "2023-01-31", "ME", "M"),
        ("B", "2023-01-01", "MS", "M"),
        ("6h", "2023-01-01", "MS", "M"),
        ("MS", "2023-01-01", "QS", "Q"),
        ("MS", "2023-03-31", "QE", "Q"),
        ("D", "2023-01-02", "W-MON", "W"),
        ("D", "2023-01-08", "W-SUN", "W"),
    ],
)
def test_a_coarser_value_covers_its_whole_period(step, start, stride, code):
    data = reading(np.ones(70), "2023-01-02" if step != "MS" else "2023-01-01", step)
    chosen = design(data, Column("x"), files=(file("x.csv", start, stride, x=np.arange(40.0)),))
    matrix = pd.concat([chosen.matrix, Future.of(chosen, 30).matrix()])
    periods = matrix.index.to_period(code).asi8
    assert_allclose(matrix["x"], periods - periods[0])


def test_a_monthly_plan_carries_a_daily_history_on_to_the_end_of_its_last_month():
    data = reading(np.ones(31), price=ar1(31))
    chosen = design(data, Column("price"), files=(file("plan.csv", "2023-02-01", "MS", price=[7.0, 8.0]),))
    assert list(Future.of(chosen, 60).inputs["price"].fillna(0)) == [7] * 28 + [8] * 31 + [0]


def test_a_week_takes_the_month_that_holds_most_of_it():
    monthly = file("x.csv", freq="MS", x=[1.0, 2, 3, 4])
    chosen = design(reading(np.ones(9), "2023-01-02", "W-MON"), Column("x"), files=(monthly,))
    assert list(chosen.matrix["x"]) == [1, 1, 1, 1, 2, 2, 2, 2, 3]


def test_where_blanks_mean_none_a_monthly_value_stays_on_its_date():
    monthly = file("x.csv", freq="MS", x=[5.0, 6, 7])
    assert design(reading(np.ones(70)), Column("x", gaps="zero"), files=(monthly,)).matrix["x"].sum() == 18


@pytest.mark.parametrize(
    ("text", "usual", "number"),
    [
        ("7,25", 700, 7.25),
        ("7.25", 7, 7.25),
        ("1,250", 1100, 1250),
        ("1,250", 1.1, 1.25),
        ("1.250", 1100, 1.25),
        ("1.250,5", 1, 1250.5),
        ("1,250.5", 1, 1250.5),
        (" −3 ", 1, -3),
        ("0", 5, 0),
        ("1e-05", 5, 1e-5),
    ],
)
def test_either_decimal_mark_can_be_typed(text, usual, number):
    assert typed_number("price", text, np.array([usual, np.nan, 0])) == number


@pytest.mark.parametrize("text", ["", "dear", "inf", "7,2,5"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(DataError, match="is not one"):
        typed_number("price", text, np.ones(1))
