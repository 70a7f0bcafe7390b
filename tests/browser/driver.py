"""A running dashboard, and a browser tab on it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from lagscope.launcher import FOLDER_VARIABLE

ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = 120
SCREEN = {"width": 1366, "height": 768}
THUMB = 16
IDLE = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('[data-testid=stMain] [data-testid=stElementContainer]')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')
    && !document.querySelector('.stMain .stBidiComponent:not(:has(.main-svg, .readout, .sliders))')
    && !document.querySelector('.lagscope-ahead')"""
BROWSER_AT_REST = "new Promise(done => requestIdleCallback(done, {timeout: 2000}))"


def find_chromium():
    """The headless shell is the same engine without the cost of a window."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def streamlit_command(port, *options, script=ROOT / "app.py"):
    serving = [f"--server.port={port}", "--server.headless=true"]
    return [sys.executable, "-m", "streamlit", "run", str(script), *serving, *options]


@contextmanager
def serving(command, url, cwd=ROOT, **environment):
    """Run a server until the block ends. It autosaves into a folder that ends with it, unless given one."""
    with TemporaryDirectory() as folder:
        environment = os.environ | {FOLDER_VARIABLE: folder} | environment
        process = subprocess.Popen(command, cwd=cwd, env=environment, stdout=subprocess.DEVNULL)
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not _answers(url):
                assert process.poll() is None and time.monotonic() < deadline, "The server did not start."
                time.sleep(0.02)
            yield process
        finally:
            process.kill()
            process.wait()


def _answers(url):
    try:
        with urlopen(f"{url}/_stcore/health"):
            return True
    except OSError:
        return False


class Tab:
    """`page` is Playwright's. Each action returns when the dashboard has answered it."""

    def __init__(self, context, url):
        self.page, self.url = context.new_page(), url
        self.page.set_default_timeout(PATIENCE_SECONDS * 1000 / 2)
        self.errors, self.requests, self.runs, self.references = [], [], 0, 0
        self.page.on("websocket", self._listen)
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("request", lambda request: self.requests.append(request.url))

    def _listen(self, connection):
        if connection.url.endswith("/_stcore/stream"):
            connection.on("framereceived", self._count_runs)

    def _count_runs(self, frame):
        # Read off the socket, since a busy browser may never show a short run as running.
        message = ForwardMsg.FromString(frame)
        self.references += message.HasField("ref_hash")
        if message.HasField("script_finished"):
            self.runs += message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN

    def forget(self):
        """As another person's browser, but for the scripts that it has compiled."""
        page = self.page
        for other in set(page.context.pages) - {page}:
            other.close()
        # A page of the same origin that runs no script, and so stores nothing anew.
        page.goto(f"{self.url}/_stcore/health")
        page.evaluate("localStorage.clear(); sessionStorage.clear()")
        page.context.clear_cookies()
        page.mouse.move(0, 0)
        page.mouse.up()
        page.set_viewport_size(SCREEN)
        page.emulate_media(color_scheme="light")
        self.errors, self.requests, self.references = [], [], 0

    def open(self, path=""):
        with self.rerun():
            self.page.goto(f"{self.url}/{path}")
        return self

    def settle(self):
        self.page.wait_for_function(IDLE)
        expect(self.page.get_by_test_id("stException")).to_have_count(0)
        return self

    @contextmanager
    def rerun(self):
        """Around anything that makes the page run again."""
        runs, deadline = self.runs, time.monotonic() + PATIENCE_SECONDS
        yield
        while self.runs == runs:
            assert time.monotonic() < deadline, "The page did not run."
            self.page.wait_for_timeout(10)
        self.page.evaluate(BROWSER_AT_REST)
        self.settle()

    def go(self, title):
        with self.rerun():
            self.page.get_by_test_id("stSidebarNavLink").filter(has_text=title).click()
        return self

    def click(self, name):
        with self.rerun():
            self.page.get_by_role("button", name=name).first.click()
        return self

    def upload(self, path, within=None):
        """Into the first uploader of the page, or of the element with the key `within`."""
        area = self.keyed(within) if within else self.main
        with self.rerun():
            area.locator("input[type=file]").first.set_input_files(path)
        return self

    def load(self, path):
        """Upload the main file, and wait until the sidebar names it."""
        self.upload(path)
        self.sidebar.get_by_text(Path(path).name).first.wait_for()
        return self.settle()

    def slider(self, name):
        return self.keyed(f"order_{name}").get_by_role("slider")

    def order(self, name):
        slider = self.slider(name)
        return int(slider.evaluate("slider => slider.ariaValueNow ?? slider.value"))

    def slide(self, **orders):
        for name, wanted in orders.items():
            while (value := self.order(name)) != wanted:
                with self.rerun():
                    self.slider(name).press("ArrowRight" if wanted > value else "ArrowLeft")
        return self

    @contextmanager
    def holding(self, name):
        """The mouse is down on a slider's thumb. Gives a function that moves it to a position, from 0."""
        slider, mouse = self.slider(name), self.page.mouse
        box, (start, top) = slider.bounding_box(), slider.evaluate("range => [+range.value, +range.max]")

        def to(place, steps=1):
            across = THUMB / 2 + (box["width"] - THUMB) * place / top
            mouse.move(box["x"] + across, box["y"] + box["height"] / 2, steps=steps)

        to(start)
        mouse.down()
        yield to
        with self.rerun():
            mouse.up()

    def tab(self, name):
        with self.rerun():
            self.page.get_by_role("tab", name=name).click()
        return self

    def choose(self, key, option):
        """In the select box with this key."""
        box = self.keyed(key).get_by_role("combobox")
        box.click()
        box.fill(option)
        with self.rerun():
            self.page.get_by_role("option", name=option).first.click()
        return self

    def reload(self):
        with self.rerun():
            self.page.reload()
        return self

    def download(self, label, folder):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=label).click()
        started.value.save_as(path := folder / started.value.suggested_filename)
        return path

    def keyed(self, key):
        return self.page.locator(f".st-key-{key.replace('.', '-').replace(' ', '-')}")

    def plot(self, key=None):
        """Plotly's element, with `.data` and `.layout`, of the chart with this key or else the first."""
        return (self.keyed(key) if key else self.main).locator(".js-plotly-plot").first

    @property
    def main(self):
        return self.page.get_by_test_id("stMain")

    @property
    def sidebar(self):
        return self.page.get_by_test_id("stSidebarUserContent")
