import csv
import runpy
import subprocess
import sys
from io import StringIO
from zipfile import ZipFile

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.batch.stores import stores
from tests.browser.driver import ROOT

# The table is a canvas: this is the Open button of its second row, in pixels.
SECOND_OPEN = {"x": 35, "y": 86}


def digits(text, *columns):
    return [[row[name] for name in columns] for row in csv.DictReader(StringIO(text))]


def command(*options, status=0):
    line = [sys.executable, "-m", "lagscope", "forecast", "--quiet", *options]
    ended = subprocess.run(line, cwd=ROOT, text=True, stdout=subprocess.PIPE, check=False)
    assert ended.returncode == status
    return ended.stdout


def test_every_download_of_the_forecast_page(tab, browser, airline_csv, tmp_path, capsys):
    tab.open().load(airline_csv).go("Forecast")
    shown = tab.download("Download CSV", tmp_path).read_text()
    printed = command(airline_csv, "--suggested")
    expected = digits(shown, "date", "forecast", "lower_95", "upper_95")
    assert len(expected) == 24 and digits(printed, "date", "forecast", "lower", "upper") == expected

    tab.click("Export")
    assert list(pd.read_csv(tab.download("Coefficients", tmp_path))["term"]) == ["ma1", "sma1"]
    assert pd.read_csv(tab.download("Fitted and residuals", tmp_path))["residual"].count() == 131
    first = pytest.approx(float(expected[0][1]))
    assert pd.read_excel(tab.download("Excel", tmp_path), engine="calamine")["forecast"][0] == first
    ZipFile(tab.download("Python and R code", tmp_path)).extractall(tmp_path)
    assert runpy.run_path(tmp_path / "forecast.py")["forecast"]["forecast"].iloc[0] == first

    report = tab.download("Report", tmp_path)
    with browser.new_context(offline=True) as offline:
        page, faults = offline.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.goto(report.as_uri())
        expect(page.locator("figure:has(.main-svg)")).to_have_count(8)
        pair = page.locator("figure:has-text('PACF: read p') .js-plotly-plot")
        is_stacked = "plot => plot._fullLayout.yaxis2.domain[1] < plot._fullLayout.yaxis.domain[0]"
        assert not pair.evaluate(is_stacked)
        page.set_viewport_size({"width": 390, "height": 844})
        page.wait_for_function(is_stacked, arg=pair.element_handle())
        page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")
        assert faults == []


def test_every_series_is_downloaded_and_a_click_opens_one(tab, tmp_path):
    stores().to_csv(file := tmp_path / "stores.csv", index=False)
    tab.open().load(file).go("Every series").click("Forecast 4 series")
    shown = tab.download("All forecasts", tmp_path).read_text()
    assert digits(shown, "series", "date", "forecast", "upper_95") == digits(
        command(file, "--all", status=3), "series", "date", "forecast", "upper"
    )
    second = pd.read_excel(tab.download("Excel", tmp_path), "Series", engine="calamine")["series"][1]
    table = tab.main.get_by_test_id("stDataFrame")
    table.hover(position=SECOND_OPEN)
    tools = table.get_by_test_id("stElementToolbar").get_by_role("button")
    assert [tool.get_attribute("aria-label") for tool in tools.all()] == [
        "Show/hide columns",
        "Search",
        "Fullscreen",
    ]
    table.click(position=SECOND_OPEN, delay=50)
    tab.page.wait_for_url("**/forecast")
    alone = digits(tab.settle().download("Download CSV", tmp_path).read_text(), "forecast")
    assert alone == [
        [value] for name, value in digits(shown, "series", "forecast") if name.lstrip("'") == second
    ]
    expect(tab.go("Every series").main.get_by_text("3 of 4 series are forecast")).to_be_visible()
