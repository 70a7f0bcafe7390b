import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

from lagscope.batch import outcome, running
from lagscope.batch.recipe import Recipe
from lagscope.batch.running import each_outcome, run
from lagscope.errors import Cancelled, DataError
from lagscope.export.batch import all_forecasts
from lagscope.forecasting.outlook import ForecastOptions
from lagscope.identify.choices import Choices
from lagscope.model.spec import Spec
from lagscope.monitor import Monitor
from lagscope.needs.finding import PLAIN
from lagscope.project.analysis import Analysis
from lagscope.project.siblings import holds_many
from lagscope.regressors.editing import with_file
from lagscope.regressors.plan import Column, Entry, RegressorFile, RegressorPlan
from tests.batch.stores import AHEAD, GOOD, MONTHS, source, stores

ROOT = Path(__file__).parents[2]
STORES = Analysis(source(stores()), forecast=ForecastOptions(AHEAD))
WALK = Choices.of(Spec(d=1))
PRICE = RegressorPlan((Column("price"),))


def by_name(batch):
    return {each.name: each for each in batch.outcomes}


@pytest.mark.parametrize(("choices", "method"), [(Choices(), "blend"), (WALK, "model")])
def test_each_row_is_what_the_pages_give_for_that_series(choices, method):
    recipe = Recipe.of(replace(STORES, plan=PRICE), choices, method)
    outcomes = by_name(run(recipe, cores=1))
    for name in GOOD:
        assert outcomes[name].forecast.equals(recipe.analysis(name).outlook().table)
    assert Recipe.of(recipe.analysis("east"), choices, method, [replace(STORES, plan=PRICE)]) == recipe


def test_a_bad_series_gets_its_reason_comes_first_and_stops_nothing():
    batch = run(Recipe.of(STORES, WALK, "model"), cores=1)
    assert batch.ranked[0].name == "new" and "needs" in batch.table["concerns"].iloc[0]
    assert list(all_forecasts(batch)["series"]) == list(np.repeat(GOOD, AHEAD))
    assert batch.verdict.startswith("3 of 4 series are forecast")


def test_a_fault_in_one_series_stops_nothing(monkeypatch):
    def ljung_box(fit, real=outcome.ljung_box):
        return 1 / 0 if "north" in fit.series.data.name else real(fit)

    monkeypatch.setattr(outcome, "ljung_box", ljung_box)
    batch = run(Recipe.of(STORES, WALK, "model"), cores=1)
    assert [each.name for each in batch.failed] == ["north", "new"]


def test_the_backtest_error_is_the_hold_outs_mase():
    sales = stores().query("store == 'east'")["sales"].to_numpy()[:MONTHS]
    past, actual = sales[:-AHEAD], sales[-AHEAD:]
    east = by_name(run(Recipe.of(STORES, WALK, "model"), cores=1))["east"]
    assert east.mase == pytest.approx(np.abs(actual - past[-1]).mean() / np.abs(np.diff(past)).mean())
    assert east.against_naive == pytest.approx(1)


def test_columns_are_series_but_regressors_are_not_and_a_poor_fit_comes_first():
    rng = np.random.default_rng(2)
    noise, trend, price = rng.normal(50, 1, (3, 60))
    table = pd.DataFrame({"month": pd.date_range("2020", periods=60, freq="MS"), "calm": noise})
    analysis = Analysis(source(table.assign(rising=trend + np.arange(60), price=price)))
    plan = RegressorPlan((Column("price", future="hold"),))
    batch = run(Recipe.of(replace(analysis, plan=plan), Choices.of(Spec(constant=True)), "model"), cores=1)
    assert list(batch.table["series"]) == ["rising", "calm"]
    assert batch.ranked[0].concerns == ("Lost to the naive forecast", "Correlated residuals")
    assert holds_many(analysis.reading(), plan)
    assert not holds_many(analysis.reading(), plan.with_terms(Column("rising")))


def test_each_series_takes_its_own_rows_of_a_long_regressor_file():
    apart = replace(STORES, source=source(stores().drop(columns="price").dropna()))
    prices = RegressorFile(source(stores().drop(columns="sales"), "prices.csv"))
    apart = replace(apart, plan=with_file(apart.plan, apart.reading(), prices))
    ours, expected = (
        run(Recipe.of(each, WALK, "model"), cores=1) for each in (apart, replace(STORES, plan=PRICE))
    )
    assert all_forecasts(ours).equals(all_forecasts(expected))


def test_a_price_typed_for_one_series_moves_no_other():
    typed = replace(PRICE, typed=(Entry("price", "2024-01-01", 5.0),))
    plain, changed = (
        by_name(run(Recipe.of(replace(STORES, plan=plan), WALK, "model"), cores=1)) for plan in (PRICE, typed)
    )
    assert [plain[name].forecast.equals(changed[name].forecast) for name in GOOD] == [False, True, True]


def test_workers_give_the_same_digits_in_the_same_order(monkeypatch):
    monkeypatch.setattr(running, "WORTH_WORKERS_SECONDS", 0)
    monkeypatch.setattr(running, "PACE_SECONDS", 0)
    handed, real = [], running._on_workers
    monkeypatch.setattr(running, "_on_workers", lambda *given: handed.extend(given[1]) or real(*given))
    recipe = Recipe.of(STORES, Choices(), "blend")
    shared, alone = run(recipe, cores=2), run(recipe, cores=1)
    assert handed == ["=south", "east"]
    assert all_forecasts(shared).equals(all_forecasts(alone)) and shared.table.equals(alone.table)


def test_progress_and_cancel():
    recipe, monitor = Recipe.of(STORES, WALK, "model"), Monitor()
    run(recipe, cores=1, monitor=monitor)
    assert monitor.fraction == 1
    outcomes = each_outcome(recipe, None, True, 1, monitor)
    next(outcomes)
    monitor.cancel()
    with pytest.raises(Cancelled):
        next(outcomes)


def test_too_many_rows_are_refused_before_any_work():
    recipe = Recipe.of(replace(STORES, forecast=ForecastOptions(5000)), WALK, "model")
    with pytest.raises(DataError, match="Shorten the horizon"):
        run(replace(recipe, names=recipe.names * 1000))


def test_workers_end_with_their_parent():
    script = """
import time
from joblib import delayed
from lagscope.batch.running import _workers
for _ in _workers(2)(delayed(time.sleep)(seconds) for seconds in (0, 600, 600)):
    print(flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        workers = [child for child in psutil.Process(parent.pid).children() if "Loky" in str(child.cmdline())]
        parent.terminate()
        # The workers share this pipe, so it ends when the last of them has.
        try:
            parent.communicate(timeout=60)
        except subprocess.TimeoutExpired:
            for worker in workers:
                worker.kill()
            raise
    assert len(workers) == 2


def test_correlated_residuals_are_a_concern_only_without_a_clear_gain():
    noise = np.random.default_rng(0).normal(size=(2, 121))
    values = {
        "calm": 50 + noise[0, 1:] + 0.9 * noise[0, :-1],
        "wandering": 50 + np.cumsum(noise[1, 1:] + 0.5),
    }
    values["calm"][107] += 6  # the last value before the hold-out, which the naive forecast repeats
    table = pd.DataFrame(values, pd.RangeIndex(1901, 2021, name="Year")).reset_index()
    white = Choices.of(Spec.of((0, 0, 0), None, True, None))
    analysis = Analysis(source(table), forecast=ForecastOptions(12), needs=PLAIN)
    calm, wandering = run(Recipe.of(analysis, white, "model"), cores=1).outcomes
    assert calm.residuals == wandering.residuals and calm.against_naive < 0.8
    assert "Correlated residuals" in set(wandering.concerns) - set(calm.concerns)
