import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from lagscope import LagscopeError
from lagscope.model.spec import Spec
from lagscope.reading.reader import Source
from lagscope.regressors.checks import Cover, check_giveaway, collinear_remedied, coverage
from lagscope.regressors.design import Design
from lagscope.regressors.future import Future
from lagscope.regressors.plan import Calendar, Column, RegressorError, RegressorFile, RegressorPlan
from tests.regressors.builders import ar1, design, file, file_of, fitted, flags, reading

NAN = np.nan


def test_no_column_is_a_regressor_unless_chosen():
    assert design(reading([1, 2, 3], price=[4, 5, 6]), files=(file(promo=[0, 1, 0]),)).matrix is None


def test_files_are_matched_by_date_and_name():
    history = file(start="2022-12-30", price=[8, 9, 1, 2, 3], other=[0] * 5)
    future = file("future.csv", "2023-01-04", other=[7, 7], PRICE=[4, 5])
    chosen = design(reading([5, 6, 7]), Column("price"), files=(history, future))
    assert list(chosen.matrix["price"]) == [1, 2, 3]
    assert list(Future.of(chosen, 2).matrix()["price"]) == [4, 5]


@pytest.mark.parametrize("freq", ["D", "W"])
def test_shuffling_a_files_rows_or_columns_changes_nothing(freq):
    random = np.random.default_rng(3)
    columns = {
        "heat": random.normal(size=400),
        "sky": random.choice(["sun", "rain", "fog"], 400),
        "x": ar1(400),
    }
    table = pd.DataFrame(columns, pd.date_range("2022-12-20", periods=400))
    shuffled = table.sample(frac=1, random_state=1)[["x", "sky", "heat"]]
    terms = Column("heat", lags=(0, 1)), Column("sky"), Column("x", aggregate="last")
    first, second = (
        design(reading(ar1(40), freq=freq), *terms, files=(file_of(t),)) for t in (table, shuffled)
    )
    assert first.matrix.equals(second.matrix)
    assert (
        Future.of(first, 5)
        .forecast(fitted(first))
        .table()
        .equals(Future.of(second, 5).forecast(fitted(second)).table())
    )


@pytest.mark.parametrize(
    ("aggregate", "expected"),
    [("mean", [16, 45.5]), ("sum", [496, 1274]), ("last", [31, 59]), ("max", [31, 59])],
)
def test_finer_files_are_aggregated(aggregate, expected):
    daily = file(visits=np.arange(1, 60))
    chosen = design(reading([1, 2], freq="MS"), Column("visits", aggregate=aggregate), files=(daily,))
    assert list(chosen.matrix["visits"]) == expected
    assert aggregate in chosen.notes[0]


def test_a_partly_covered_period_has_no_sum():
    with pytest.raises(RegressorError, match="2023-02"):
        design(reading([1, 2], freq="MS"), Column("visits", aggregate="sum"), files=(file(visits=[1] * 40),))


def test_a_daily_file_covers_every_hour_of_its_days():
    chosen = design(reading(np.ones(30), freq="h"), Column("open"), files=(file(open=[3, 5]),))
    assert list(chosen.matrix["open"]) == [3] * 24 + [5] * 6


def test_a_column_may_be_named_like_a_coefficient():
    fit = fitted(design(reading(ar1(40), ar1=ar1(40, 1), mean=ar1(40, 2)), Column("ar1"), Column("mean")))
    assert fit.names == ["ar1", "mean", "ar1 (column)", "mean (column)"]


def test_a_later_file_wins_and_says_so():
    chosen = design(reading([1, 2], price=[3, 4]), Column("price"), files=(file(price=[3, 9]),))
    assert list(chosen.matrix["price"]) == [3, 9]
    assert "replaces earlier values of “price” on 2023-01-02" in chosen.notes[0]


def test_rows_go_by_position_only_when_neither_side_has_dates():
    undated = RegressorFile(Source("plain.csv", b"price\n4.5\n9.5\n7.5\n"))
    chosen = design(reading([1, 2], freq=None), Column("price"), files=(undated,))
    assert [*chosen.matrix["price"], *Future.of(chosen, 1).matrix()["price"]] == [4.5, 9.5, 7.5]
    with pytest.raises(RegressorError, match="cannot be matched by date"):
        design(reading([1, 2]), Column("price"), files=(undated,))


def test_text_becomes_dummies_against_its_commonest_level():
    matrix = design(reading(np.ones(4), sky=["fog", "sun", "sun", "rain"]), Column("sky")).matrix
    assert matrix.to_dict("list") == {"sky: fog": [1, 0, 0, 0], "sky: rain": [0, 0, 0, 1]}


def test_gaps_are_named_with_a_remedy_for_each_way_to_fill_them():
    data = reading(np.ones(4), price=[2, NAN, NAN, 8])
    with pytest.raises(RegressorError, match="“price” has no value on 2023-01-02, 2023-01-03") as caught:
        design(data, Column("price"))
    *filled, removed = (Design.of(remedy.plan, data) for remedy in caught.value.remedies)
    assert [list(one.matrix["price"]) for one in filled] == [[2, 4, 6, 8], [2, 2, 2, 8], [2, 0, 0, 8]]
    assert all("2023-01-02" in one.notes[0] for one in filled)
    assert removed.matrix is None


def test_a_gap_matters_only_where_the_series_needs_it():
    data = reading([1, NAN, 3, 4], volume=[5, NAN, 7, 8])
    assert design(data, Column("volume")).notes == ()
    with pytest.raises(RegressorError, match="2023-01-02"):
        design(data, Column("volume", lags=(1,)))


def test_blank_text_can_mean_none():
    data = reading(np.ones(4), feast=[None, "Easter", "Easter", "Easter"])
    assert design(data, Column("feast", gaps="zero")).matrix.to_dict("list") == {
        "feast: Easter": [0, 1, 1, 1]
    }


def test_lags_and_curves_carry_on_into_the_future():
    data = reading([1, 1, 1], a=[2, 3, 4, 5], b=[1, 10, 100, 1000, 1])
    chosen = design(data, Column("a", lags=(1,), curve="square"), Column("b", curve="log"))
    assert chosen.matrix[["a lag 1", "a² lag 1"]].to_numpy().tolist() == [[2, 4], [2, 4], [3, 9]]
    assert "first value stands in" in chosen.notes[0]
    assert_allclose(Future.of(chosen, 2).matrix(), [[4, 16, np.log(1000)], [5, 25, 0]])


@pytest.mark.parametrize(
    ("column", "words"),
    [
        (Column("absent"), "No file has"),
        (Column("x", curve="log"), "no log"),
        (Column("x", lags=()), "one or more lags"),
        (Column("x", lags=(10**9,)), "from 0 to 400"),
        (Column("x", lags=tuple(range(300))), "limit"),
        (Column("id"), "100 different values"),
        (Column("same"), "does not vary"),
    ],
)
def test_unusable_columns_are_refused_with_a_way_out(column, words):
    data = reading(np.ones(100), x=np.arange(100), id=[f"n{n}" for n in range(100)], same=["a"] * 100)
    with pytest.raises(RegressorError, match=words) as caught:
        design(data, column)
    assert caught.value.remedies[-1].plan.terms == ()


def test_one_click_leaves_out_all_that_differencing_makes_redundant():
    x = ar1(70, 1)
    data = reading(ar1(70), x=x, twice=2 * x, five=np.full(70, 5.0))
    chosen = design(data, Column("x"), Column("twice"), Column("five"), Calendar("day of week"))
    spec = Spec.of((0, 0, 0), (0, 1, 0, 7))
    with pytest.raises(RegressorError, match="twice") as caught, collinear_remedied(chosen, spec):
        fitted(chosen, (0, 0, 0), (0, 1, 0, 7))
    assert caught.value.remedies[0].plan.terms == (Column("x"),)


def test_a_regressor_that_the_seasonal_difference_removes_is_explained():
    chosen = design(reading(ar1(70)), Calendar("day of week"))
    spec = Spec.of((0, 0, 0), (0, 1, 0, 7))
    with (
        pytest.raises(RegressorError, match=r"repeats every 7 steps.*D to 0"),
        collinear_remedied(chosen, spec),
    ):
        fitted(chosen, spec.order, spec.seasonal_order)


def test_a_redundant_level_is_dropped_alone():
    sky = np.array(["sun", "sun", "rain", "fog"] * 10)
    data = reading(ar1(40), wet=1.0 * (sky == "rain"), sky=sky)
    chosen = design(data, Column("wet"), Column("sky"))
    with pytest.raises(RegressorError) as caught, collinear_remedied(chosen, Spec.of((1, 0, 0))):
        fitted(chosen)
    assert list(Design.of(caught.value.remedies[0].plan, data).matrix) == ["wet", "sky: fog"]


@pytest.mark.parametrize("names", [["casual"], ["casual", "members"], ["heat", "members"]])
def test_columns_that_add_up_to_the_series_are_named(names):
    casual, members = 50 + ar1(60, 1), 200 + 9 * ar1(60, 2)
    data = reading(casual + members, casual=casual, members=members, heat=ar1(60, 3))
    with pytest.raises(RegressorError, match="“casual” and “members” add up to the series") as caught:
        check_giveaway(design(data, *map(Column, names)))
    assert {term.name for term in caught.value.remedies[0].plan.terms} == {"heat"} & set(names)


def test_a_strong_regressor_is_no_giveaway():
    x = 100 * ar1(60, 1)
    assert check_giveaway(design(reading(x + ar1(60), x=x), Column("x"))) is None
    assert check_giveaway(design(reading(np.ones(60), x=flags(60)), Column("x"))) is None


def test_coverage_shows_gaps_and_rules():
    data = reading([1, 2, 3], a=[1, NAN, 3, 4], b=[1, NAN, 3])
    plan = RegressorPlan((Column("a"), Column("b", gaps="hold", future="hold"), Calendar("trend")))
    assert coverage(plan, data, 2).to_dict("list") == {
        "a": [Cover.GIVEN, Cover.MISSING, Cover.GIVEN, Cover.GIVEN, Cover.MISSING],
        "b": [Cover.GIVEN, Cover.FILLED, Cover.GIVEN, Cover.FILLED, Cover.FILLED],
        "trend": [Cover.CALENDAR] * 5,
    }


def test_a_built_in_regressor_does_not_displace_a_column_of_the_same_name():
    with pytest.raises(LagscopeError, match="already named “trend”"):
        RegressorPlan((Column("trend"),)).with_terms(Calendar("trend"))
