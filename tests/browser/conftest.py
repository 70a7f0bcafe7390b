import os

import pytest
from playwright.sync_api import expect, sync_playwright

from lagscope.reading.examples import EXAMPLES
from tests.browser.driver import SCREEN, Tab, find_chromium, free_port, serving, streamlit_command

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    chromium = find_chromium()
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def server(browser):
    port = free_port()
    url = f"http://localhost:{port}"
    with serving(streamlit_command(port), url):
        yield url


def check_conduct(tab):
    """No tab may meet a script error or call another origin."""
    assert not tab.errors
    assert [url for url in tab.requests if not url.startswith(("blob:", tab.url))] == []


@pytest.fixture
def new_tab(browser, server):
    """Each call is another person's browser."""
    tabs = []

    def opened(url=server, **options):
        tabs.append(Tab(browser.new_context(viewport=SCREEN, **options), url))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.page.context.close()
    for tab in tabs:
        check_conduct(tab)


@pytest.fixture(scope="session")
def _shared_tab(browser, server):
    """A new browser takes longer to compile Streamlit and Plotly than most tests take to run."""
    return Tab(browser.new_context(viewport=SCREEN), server)


@pytest.fixture
def tab(_shared_tab):
    yield _shared_tab
    try:
        check_conduct(_shared_tab)
    finally:
        _shared_tab.forget()


@pytest.fixture(scope="session")
def airline_csv(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "passengers.csv"
    path.write_bytes(EXAMPLES["airline"].source.content)
    return path
