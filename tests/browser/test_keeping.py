"""Journeys on which work could be lost: two tabs, many series, restarts and early clicks."""

import json
from contextlib import ExitStack, contextmanager

import pandas as pd
from playwright.sync_api import expect

from lagscope.launcher import FOLDER_VARIABLE
from lagscope.reading.examples import EXAMPLES
from tests.batch.stores import MONTHS, stores
from tests.browser.driver import SCREEN, Tab, find_chromium, free_port, serving, streamlit_command

ADJUSTMENTS = "Trim, resample or blank out"


def written(table, path):
    path.parent.mkdir(exist_ok=True)
    table.to_csv(path, index=False)
    return path


def mask(tab, month):
    tab.keyed("mask_since").locator("input").fill(month)
    return tab.click("Add")


def saved(tab, folder):
    project = json.loads(tab.click("Project").download("Save the project", folder).read_text())
    with tab.rerun():
        tab.page.keyboard.press("Escape")
    return [record["analysis"] for record in (project, *project["others"])]


def test_each_tab_acts_on_the_analysis_that_it_shows(tab, airline_csv, tmp_path):
    (spots := tmp_path / "spots.csv").write_bytes(EXAMPLES["sunspots"].source.content)
    first = tab.open().load(airline_csv).tab(ADJUSTMENTS)
    second = Tab(tab.page.context, tab.url).open().load(spots)
    expect(first.sidebar).to_contain_text("Analyses · 2")

    expect(mask(first, "1955-03").main).to_contain_text("with 1 missing")
    (project,) = saved(second, tmp_path)
    assert (project["source"]["name"], project["read_options"]["masked"]) == ("spots.csv", [])

    expect(second.reload().sidebar).to_contain_text("spots.csv")
    first.go("Stationarity").reload().page.go_back()
    expect(first.main).to_contain_text("Passengers: 143 values")

    # On the same analysis they stay in step, with no click in the tab that follows.
    expect(second.click("Passengers").main).to_contain_text("with 1 missing")
    expect(second.plot()).to_have_attribute("aria-label", "Chart, Passengers")
    second.page.keyboard.press("Control+z")
    expect(first.main).to_contain_text("none missing")
    first.settle().click("Redo")
    expect(second.main).to_contain_text("with 1 missing")
    assert not second.errors


def test_pins_outlast_resampling_other_series_and_practice(tab, airline_csv):
    def expect_my_work():
        expect(tab.sidebar).to_contain_text("SARIMA(2,1,1)")
        expect(tab.sidebar).to_contain_text("Unpin")

    tab.open("model").load(airline_csv).slide(p=2, q=1).click("Pin to compare").go("Data").tab(ADJUSTMENTS)
    expect(tab.choose("read_resample", "Quarterly").sidebar).to_contain_text("48 points")
    tab.choose("read_resample", "As it is")
    expect_my_work()

    with tab.rerun():
        tab.main.get_by_text("Practise on a simulated series").click()
    with tab.rerun():
        tab.page.get_by_role("button", name="Simulate").last.dblclick()
    tab.click("Try another").click("Back to my data")
    expect_my_work()

    row = tab.click("Analyses").page.locator("[class*=st-key-shelved_]").first
    row.get_by_role("textbox").fill("Flights")
    row.get_by_role("textbox").press("Enter")
    expect(tab.sidebar).to_contain_text("Flights")
    with tab.settle().rerun():
        row.get_by_role("button", name="Close").click()
    expect(tab.sidebar).not_to_contain_text("Flights")
    tab.click("Reopen Flights")
    expect_my_work()


def test_the_series_of_a_long_file_keep_their_own_masks_and_places(tab, tmp_path):
    table = stores().query("store != 'new'").dropna()
    old = written(table[table["month"] < "2023-07"], tmp_path / "old.csv")
    mask(tab.open().load(old).tab(ADJUSTMENTS), "2021-03").choose("read_select", "east")
    expect(tab.main).to_contain_text("none missing")
    expect(tab.choose("read_select", "north").main).to_contain_text("with 1 missing")
    assert [len(each["read_options"]["masked"]) for each in saved(tab, tmp_path)] == [1, 0]

    tab.click("Project").upload(written(table[::-1], tmp_path / "new.csv"), within="update_data")
    dialog = tab.page.get_by_role("dialog")
    expect(dialog).to_contain_text("of 6 dates")
    expect(dialog).to_contain_text("carried over to the new file: 1 of 1")
    expect(tab.plot("old_forecast")).to_be_visible()
    expect(tab.sidebar.get_by_text("new.csv · 48 points").locator("xpath=ancestor::p")).to_contain_text(
        "north"
    )


def test_regressors_scenarios_and_downloads_survive_hasty_hands(tab, tmp_path):
    north = stores().query("store == 'north'")
    prices = north[["month", "price"]]
    tab.open("forecast").load(written(north[["month", "sales"]].dropna(), tmp_path / "sales.csv"))
    tab.keyed("forecast.horizon").locator("input").fill("3")
    assert len(pd.read_csv(tab.download("Download CSV", tmp_path))) == 3

    tab.settle().go("Regressors")
    for part, rows in (("past", prices[:MONTHS]), ("future", prices[MONTHS:])):
        tab.upload(written(rows, tmp_path / part / "price.csv"), within="regressor_upload")
    panel = tab.keyed("regressors_panel")
    expect(panel).to_contain_text(f"{MONTHS} rows")
    expect(panel).to_contain_text("3 rows")

    country = (
        tab.tab("Calendar").choose("holiday_country", "Germany").keyed("holiday_country").locator("input")
    )
    country.click()
    country.press("Escape")
    country.press("Escape")
    expect(tab.go("Forecast").sidebar).to_contain_text("2 regressors")

    tab.tab("Scenarios").click("Add").click("Add").click("Remove").click("Add")
    for name in ("Scenario 2", "Scenario 3"):
        expect(tab.main.locator("strong", has_text=name)).to_be_visible()


def test_work_survives_a_restart_of_browser_and_server(browser, airline_csv, tmp_path):
    port, folder = free_port(), tmp_path / "data"
    url = f"http://localhost:{port}"

    def server():
        return serving(streamlit_command(port), url, **{FOLDER_VARIABLE: str(folder)})

    @contextmanager
    def profile():
        options = {"executable_path": find_chromium(), "viewport": SCREEN}
        with browser.browser_type.launch_persistent_context(tmp_path / "profile", **options) as context:
            yield context

    with ExitStack() as first_server:
        first_server.enter_context(server())
        with profile() as context:
            tab = Tab(context, url).open()
            # The page is now in the browser's cache, so the answer that must bring a cookie has no content.
            context.clear_cookies()
            tab.reload().load(airline_csv)
            expect(mask(tab.tab(ADJUSTMENTS), "1955-03").main).to_contain_text("with 1 missing")
        with profile() as context:
            tab = Tab(context, url).open()
            expect(tab.main).to_contain_text("with 1 missing")
            tab.click("Examples").click("Sunspots").click("Passengers")
            other = Tab(context, url).open().click("Sunspots")
            first_server.close()
            # Each tab reconnects on its own analysis, which is not the latest, and its next click counts.
            with ExitStack() as second_server:
                with tab.rerun():
                    second_server.enter_context(server())
                expect(tab.tab("Table").main).to_contain_text("with 1 missing")
                expect(other.sidebar).to_contain_text("sunspots.csv")

                tab.click("Analyses").page.get_by_text("Forget everything").click()
                with tab.rerun():
                    tab.keyed("forget").get_by_role("button").click()
                expect(other.sidebar).to_contain_text("No data yet")
                assert [path for path in folder.rglob("*") if path.is_file()] == []
