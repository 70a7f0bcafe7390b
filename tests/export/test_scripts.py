"""The exported scripts, run by statsmodels and by R, give the dashboard's forecast."""

import runpy
import shutil
import subprocess
from dataclasses import replace
from io import BytesIO, StringIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from lagscope.export.scripts import _python_string, _r_string, bundle
from lagscope.forecasting.outlook import ForecastOptions
from lagscope.identify.choices import Choices
from lagscope.model.spec import Spec
from lagscope.project.analysis import Analysis
from lagscope.reading.examples import EXAMPLES
from lagscope.reading.reader import ReadOptions, Source
from lagscope.regressors.plan import Column, Events, RegressorPlan
from tests.needs.test_zeros import analysis_of, hessian_shop

AWKWARD = '=it\'s "a"\nprint(1) \\ """\r{{ x }} é\u2028#'
needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="Rscript is not installed.")


def case(order, seasonal=None, constant=None, transform=None, terms=(), gaps=(), scale=1, **options):
    data = Analysis(EXAMPLES["airline"].source).reading().series.data
    table = pd.DataFrame({"Sales": data * scale}).reindex(pd.date_range("1949", periods=150, freq="MS"))
    table["price"] = np.random.default_rng(0).normal(10, 1, len(table))
    table.iloc[list(gaps), 0] = np.nan
    return Analysis(
        Source("sales.csv", table.to_csv(index_label="Month").encode()),
        ReadOptions(value="Sales"),
        Choices.of(Spec.of(order, seasonal, constant, transform)),
        RegressorPlan(terms),
        ForecastOptions(**{"horizon": 6, **options}),
    )


AIRLINE = (0, 1, 1), (0, 1, 1, 12)
EVENTS = Events(AWKWARD, ("1953-03-01", "1958-07-01", "1961-02-01"))
CASES = {
    "everything": case(
        ([1, 3], 0, 1), (0, 1, 1, 12), True, "log", (Column("price"), EVENTS), (5, 40, 41, 143)
    ),
    "no terms": case((0, 1, 0), horizon=1),
    "mean term, tiny units": case((2, 0, 0), scale=1e-9),
    "drift, huge units": case((1, 1, 1), constant=True, scale=1e9, horizon=1),
    "mean of a log": case(*AIRLINE, transform="log", mean=True),
    "mean of a root": case(*AIRLINE, transform=0.5, mean=True),
    "negative power": case(*AIRLINE, transform=-0.3, mean=True),
    "overlapping lags": case(([1, 12], 1, 0), (1, 0, 0, 12)),
    "two seasons": case((1, 1, 1), [(1, 0, 1, 3), (0, 1, 1, 12)], transform="log", terms=(Column("price"),)),
    "floored": case((0, 2, 0), floor=True, horizon=24),
    "forecast regressor": case(*AIRLINE, terms=(Column("price", future="forecast"),)),
}


CASES["closed days"] = analysis_of(hessian_shop(first="2022-11-07", last="2023-05-24"), horizon=10)


def unpacked(analysis, folder):
    ZipFile(BytesIO(bundle(analysis))).extractall(folder)
    return folder


def check(printed, analysis, tolerance):
    theirs, ours = pd.read_csv(StringIO(printed), index_col=0, parse_dates=True), analysis.outlook().band(95)
    assert list(theirs.index) == list(ours.index) and list(theirs) == list(ours)
    np.testing.assert_allclose(theirs, ours, rtol=tolerance, equal_nan=False)


def rscript(*arguments, folder=None):
    return subprocess.check_output(["Rscript", *arguments], cwd=folder, text=True)


@pytest.mark.parametrize("name", CASES)
def test_the_python_script_gives_the_dashboards_forecast(name, tmp_path, capsys):
    runpy.run_path(unpacked(CASES[name], tmp_path) / "forecast.py")
    check(capsys.readouterr().out, CASES[name], 1e-6)


@needs_r
@pytest.mark.parametrize("name", CASES)
def test_the_r_script_gives_the_dashboards_forecast(name, tmp_path):
    # R's σ² loses a degree of freedom for the start of a weekday that is never observed.
    tolerance = 1e-3 if name == "closed days" else 1e-5
    check(rscript("forecast.R", folder=unpacked(CASES[name], tmp_path)), CASES[name], tolerance)


def with_refit(path, switch):
    path.write_text(path.read_text("utf-8").replace(*switch, 1), "utf-8")
    assert switch[1] in path.read_text("utf-8")
    return path


@pytest.mark.filterwarnings("ignore:Maximum Likelihood optimization")
def test_statsmodels_stays_at_the_estimates_when_it_fits_again(tmp_path, capsys):
    analysis = CASES["everything"]
    runpy.run_path(
        with_refit(unpacked(analysis, tmp_path) / "forecast.py", ("REFIT = False", "REFIT = True"))
    )
    check(capsys.readouterr().out, analysis, 1e-3)


@needs_r
def test_r_reaches_the_same_forecast_when_it_fits_again(tmp_path):
    with_refit(unpacked(CASES["everything"], tmp_path) / "forecast.R", ("refit <- FALSE", "refit <- TRUE"))
    check(rscript("forecast.R", folder=tmp_path), CASES["everything"], 1e-3)


def test_under_the_blend_the_scripts_hold_the_one_model(tmp_path, capsys):
    plain = CASES["mean of a log"]
    blended = replace(plain, forecast=replace(plain.forecast, method="blend"))
    runpy.run_path(unpacked(blended, tmp_path) / "forecast.py")
    check(capsys.readouterr().out, plain, 1e-6)


def test_a_name_stays_a_python_string():
    assert eval(_python_string(AWKWARD)) == AWKWARD


@needs_r
def test_a_name_stays_an_r_string(tmp_path):
    name = AWKWARD.replace("é", "")
    (tmp_path / "name.R").write_text(f"cat(utf8ToInt({_r_string(name)}))")
    assert list(map(int, rscript(tmp_path / "name.R").split())) == list(map(ord, name))
