import time

from playwright.sync_api import expect

from tests.browser.driver import PATIENCE_SECONDS, free_port, serving, streamlit_command

# A real search can end before the click, so this server's goes on until it is cancelled.
ENDLESS_SEARCH = """
import os, pathlib, time
from streamlit.web.cli import main
from lagscope.selection.screening import Screening

def every_order(self):
    while not self._monitor.stop[0]:
        time.sleep(0.02)
    pathlib.Path(os.environ["STOPPED"]).touch()
    self._monitor.check()

Screening.every_order = every_order
main()
"""


def test_clicks_and_keys_on_the_map_and_the_table_load_models(tab, airline_csv):
    tab.open().load(airline_csv).go("Compare")
    with tab.rerun():
        # The cells run through q first, so the thirteenth is p = 2, q = 0.
        tab.plot("order_map").locator(".scatterlayer .point").nth(12).click(force=True)
    expect(tab.sidebar).to_contain_text("log SARIMA(2,1,0)(0,1,1)[12]")
    with tab.rerun():
        tab.main.get_by_test_id("stDataFrame").click(position={"x": 100, "y": 50})
    expect(tab.sidebar).to_contain_text("log SARIMA(0,1,1)(0,1,1)[12]")
    tab.main.get_by_role("radio", name="P × Q", exact=True).focus()
    with tab.rerun():
        for key in ("Tab", "ArrowRight", "ArrowUp", "Enter"):
            tab.page.keyboard.press(key)
    expect(tab.sidebar).to_contain_text("log SARIMA(1,1,2)(0,1,1)[12]")


def test_a_long_search_can_be_stopped(new_tab, airline_csv, tmp_path):
    port, stopped = free_port(), tmp_path / "stopped"
    python, _, _, *arguments = streamlit_command(port)
    with serving(
        [python, "-c", ENDLESS_SEARCH, *arguments], url := f"http://localhost:{port}", STOPPED=str(stopped)
    ):
        tab = new_tab(url).open().load(airline_csv).go("Compare")
        tab.main.get_by_text("Try every order").click()
        tab.page.get_by_role("button", name="Stop").click()
        expect(tab.main.get_by_role("switch", name="Try every order")).not_to_be_checked()
        expect(tab.main.get_by_text("Best:")).to_be_visible()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not stopped.exists():
            assert time.monotonic() < deadline, "The search went on."
            time.sleep(0.05)
