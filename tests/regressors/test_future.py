import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from lagscope.errors import DataError
from lagscope.export.spreadsheets import to_csv
from lagscope.export.tables import template_table
from lagscope.reading.reader import ReadOptions, Source
from lagscope.regressors import editing
from lagscope.regressors.design import Design
from lagscope.regressors.future import Future, MissingFuture
from lagscope.regressors.origin import at_origin
from lagscope.regressors.plan import (
    Calendar,
    Column,
    Entry,
    Events,
    Intervention,
    RegressorFile,
    RegressorPlan,
)
from tests.regressors.builders import ar1, design, file, file_of, fitted, flags, reading


def test_a_short_future_names_its_dates_and_the_horizon_that_is_covered():
    data = reading([1, 2, 3], price=[4, 5, 6, 7, 8])
    with pytest.raises(MissingFuture, match=r"“price”.* 2023-01-06, 2023-01-07") as caught:
        Future.of(design(data, Column("price")), 4).matrix()
    assert caught.value.covered == 2
    held = Design.of(caught.value.remedies[0].plan, data)
    assert list(Future.of(held, 4).matrix()["price"]) == [7, 8, 8, 8]


def test_a_lagged_regressor_needs_less_future():
    chosen = design(reading([1, 2, 3], price=[4, 5, 6]), Column("price", lags=(2,)))
    assert list(Future.of(chosen, 2).matrix()["price lag 2"]) == [5, 6]
    with pytest.raises(MissingFuture, match=r"on 2023-01-04\."):
        Future.of(chosen, 3).matrix()


@pytest.mark.parametrize("gaps", ["interpolate", "hold", "zero"])
def test_a_gap_rule_invents_nothing_beyond_the_files(gaps):
    chosen = design(reading([1, 2], price=[4, 5, np.nan, 7]), Column("price", gaps=gaps))
    assert Future.of(chosen, 2).matrix().notna().all(axis=None)
    with pytest.raises(MissingFuture, match="2023-01-05"):
        Future.of(chosen, 3).matrix()


def test_rules_and_typed_values():
    data = reading([1, 2, 3], price=[4, 5, 6, 9], sky=["sun", "sun", "fog"])
    terms = Column("price", future="constant", constant=2), Column("sky", future="hold")
    typed = (
        Entry("price", "2023-01-05", 3),
        Entry("sky", "2023-01-04", "sun"),
        Entry("price", "2023-01-01", 0),
    )
    chosen = design(data, *terms, typed=typed)
    assert Future.of(chosen, 2).matrix().to_dict("list") == {"price": [2, 3], "sky: fog": [0, 1]}
    assert list(chosen.matrix["price"]) == [4, 5, 6]
    assert Future.of(chosen, 3).assumptions == ["Held ahead: “price” at 2 and “sky” at fog."]


def test_a_level_that_the_history_lacks_has_no_known_effect():
    chosen = design(reading([1, 2, 3], sky=["sun", "sun", "fog", "hail"]), Column("sky"))
    with pytest.raises(DataError, match="“hail” in the future but never in the history"):
        Future.of(chosen, 1).matrix()


@pytest.mark.parametrize(
    ("lags", "curve"), [((0,), "linear"), ((0, 2), "linear"), ((1,), "square"), ((0,), "log")]
)
def test_a_forecast_regressor_widens_the_interval_as_simulation_says(lags, curve):
    x = 60 + ar1(300, 1)
    chosen = design(reading(4 * x + ar1(300), x=x), Column("x", future="forecast", lags=lags, curve=curve))
    fit, future = fitted(chosen), Future.of(chosen, 6)
    if curve == "square":  # A mild curve, since the widening holds to first order.
        fit.__dict__["beta"] = np.array([0, 1, 0.02])
    paths = np.column_stack([np.tile(x[-2:], (40_000, 1)), future.projections["x"].forecast.paths(40_000, 1)])
    bent = {"linear": paths, "square": paths**2, "log": np.log(paths)}
    effect = sum(
        b * bent[p.curve][:, 2 - p.lag : 8 - p.lag] for p, b in zip(chosen.parts, fit.beta[1:], strict=True)
    )
    added = future.forecast(fit).covariance - fit.predict(6, future.matrix()).covariance
    assert_allclose(added, np.cov(effect.T), atol=0.03 * added.max())


def test_errors_of_forecast_regressors_that_move_together_add_up():
    x = ar1(400, 1)
    twin = x + 0.1 * ar1(400, 2)
    chosen = design(
        reading(ar1(400), a=x, b=twin), Column("a", future="forecast"), Column("b", future="forecast")
    )
    future = Future.of(chosen, 1)
    alone, together, opposed = (future.added_covariance(np.array(b))[0, 0] for b in ([1, 0], [1, 1], [1, -1]))
    assert together == pytest.approx(4 * alone, rel=0.05)
    assert opposed < 0.05 * alone


def test_a_backtest_sees_only_the_columns_known_in_advance():
    data = reading(np.ones(6), promo=[0, 1, 0, 0, 1, 0], heat=[3, 4, 5, 6, 7, 8])
    terms = Column("promo", known=True), Column("heat", lags=(0, 1)), Intervention("pulse", "2023-01-05")
    chosen = design(data, *terms, Calendar("trend"))
    origin = at_origin(chosen, 3, 2)
    expected = {"promo": [0, 1], "heat": [5, 5], "heat lag 1": [5, 5], "trend": [4, 5]}
    assert origin.future.matrix().to_dict("list") == expected
    assert origin.past.equals(chosen.matrix.iloc[:3][list(expected)])
    assert list(at_origin(chosen, 3, 2, actual=True).future.matrix()["heat"]) == [6, 7]
    assert "promo" not in origin.without("promo").future.matrix()


@pytest.mark.parametrize("rule", ["given", "extend", "hold", "constant", "forecast"])
def test_values_after_an_origin_change_nothing_at_it(rule):
    def forecast(later):
        heat = np.concatenate([ar1(78, 1), [np.nan, np.nan], later])
        chosen = design(reading(ar1(100), heat=heat), Column("heat", future=rule, gaps="interpolate"))
        origin = at_origin(chosen, 80, 5)
        return pd.concat([origin.past, origin.future.matrix()])

    assert forecast(np.zeros(20)).equals(forecast(np.full(20, 99.0)))


def test_a_filled_template_completes_the_future():
    data = reading([1, 2, 3], **{"=price": [4, 5, 6], "sky": ["-fog", "sun", "sun", "-fog"]})
    plan = RegressorPlan((Column("=price", future="hold"), Column("sky")))
    content = to_csv(template_table(Future.of(Design.of(plan, data), 2)))
    assert content.decode().splitlines() == ["date,'=price,sky", "2023-01-04,6.0,'-fog", "2023-01-05,6.0,"]
    table = pd.read_csv(io.BytesIO(content), index_col=0)
    table.loc["2023-01-05"] = 9, "sun"
    filled = editing.with_file(plan, data, file_of(table))
    assert Future.of(Design.of(filled, data), 2).matrix().to_numpy().tolist() == [[6, 1], [9, 0]]


def test_edits_are_kept_by_date_and_can_be_cleared():
    chosen = design(reading([1, 2], price=[4, 5, 6]), Column("price"))
    before = Future.of(chosen, 2).inputs
    plan = editing.with_edits(chosen.plan, before, after := before.fillna(7))
    assert plan.typed == (Entry("price", "2023-01-04", 7),)
    assert editing.with_edits(plan, after, before) == chosen.plan


@pytest.mark.parametrize("dropped", [[], ["promo"]])
def test_a_long_file_gives_the_rows_of_the_main_files_series(dropped):
    days = pd.date_range("2023-01-01", periods=20)
    stores = {"North": (flags(20), ar1(20)), "South": (flags(20, 2), ar1(20, 2))}
    table = pd.concat(pd.DataFrame({"store": s, "promo": p, "heat": h}, days) for s, (p, h) in stores.items())
    data = replace(reading(np.ones(20)), used=ReadOptions(select="South"))
    plan = editing.with_file(RegressorPlan(), data, file_of(table.drop(columns=dropped))).with_terms(
        Column("heat")
    )
    assert_allclose(Design.of(plan, data).matrix["heat"], stores["South"][1])


def test_what_an_upload_chooses():
    data, empty = reading(np.ones(20)), RegressorPlan()
    promo, heat = flags(25), ar1(25)
    assert editing.with_file(empty, data, file(promo=promo)).terms == (Column("promo"),)
    both = editing.with_file(empty, data, file(promo=promo, heat=heat))
    assert both.terms == ()
    assert editing.without_file(replace(both, terms=(Column("heat"),)), data, both.files[0]) == empty
    dates = RegressorFile(Source("fairs.csv", b"date\n2023-01-15\n2023-01-03\n"))
    assert editing.with_file(empty, data, dates).terms == (
        Events("fairs dates", ("2023-01-03", "2023-01-15")),
    )
