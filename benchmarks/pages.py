"""The dashboard in Chromium: `python -m benchmarks.pages [sliders] [draws] [features] [start] [memory]`.

Without arguments it runs `sliders`. `memory` is the long one: it waits for each of its 1,000 moves.
"""

import json
import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks import page_cases
from benchmarks.markdown import figure, header, row
from benchmarks.page_cases import Case
from components.navigation import PAGES
from tests.browser.driver import SCREEN, Tab, find_chromium, free_port, serving, streamlit_command

MEMORY_MOVES = 1_000
ROUNDS = 2
# A chart that has not changed for this long is finished.
QUIET_MS = 500
TABS = {"Diagnostics": "Model", "Blend": "Compare", "Backtest": "Compare"}
DOWNLOADS = ("Report", "Excel workbook")
KEYS = {"+": "ArrowRight", "-": "ArrowLeft"}
# The same stopwatch for both pages: from the user's input to the frame after the last change to any chart.
STOPWATCH = """
window.began = 0;
for (const input of ['keydown', 'click', 'change'])
    addEventListener(input, event => { window.began = event.timeStamp; window.painted = 0 }, true);
const afterPaint = new MessageChannel();
afterPaint.port1.onmessage = () => { window.painted = performance.now() };
new MutationObserver(changes => {
    if (changes.some(change => change.target.closest?.('.js-plotly-plot .main-svg')))
        requestAnimationFrame(() => afterPaint.port2.postMessage(0));
}).observe(document, {subtree: true, childList: true, attributeFilter: ['d']});
"""


@contextmanager
def opened(browser: Browser, folder: Path, *options: str, **environment: str) -> Iterator[tuple[Tab, int]]:
    """A new server, its process id, and a tab that has not yet loaded a page."""
    port = free_port()
    url, command = f"http://localhost:{port}", streamlit_command(port)
    if options:
        command = streamlit_command(port, *options, script=Path(__file__).with_name("stock_page.py"))
    with (
        serving(command, url, folder, **environment) as server,
        browser.new_context(viewport=SCREEN) as context,
    ):
        context.add_init_script(STOPWATCH)
        yield Tab(context, url), server.pid


def painted_ms(tab: Tab) -> float:
    """Since the last input."""
    tab.page.wait_for_function(f"window.painted && performance.now() - painted > {QUIET_MS}", polling=100)
    return float(tab.page.evaluate("painted - began"))


def move_ms(tab: Tab, case: Case) -> list[float]:
    times = []
    painted_ms(tab)
    for name, direction in case.moves.split():
        tab.slider(name).focus()
        with tab.rerun():
            tab.page.keyboard.press(KEYS[direction])
            # Nothing polls the browser while it is being timed.
            time.sleep(QUIET_MS / 1000)
        times.append(painted_ms(tab))
    return times


def jump_ms(tab: Tab) -> list[float]:
    """By clicks on the bars above the sliders."""
    times = []
    for name, distance in page_cases.JUMPS:
        with tab.rerun():
            tab.keyed(f"order_{name}").locator(".bars i").nth(tab.order(name) + distance).click()
            time.sleep(QUIET_MS / 1000)
        times.append(painted_ms(tab))
    return times


def stock_ms(browser: Browser, folder: Path, case: Case) -> list[float]:
    orders = json.dumps({name: getattr(case.start, name) for name in "pdqPDQm"})
    private = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
    given = {"STOCK_FILE": str(case.csv(folder)), "STOCK_ORDERS": orders, "PYTHONWARNINGS": "ignore"}
    with opened(browser, folder, *private, **given) as (tab, _):
        return move_ms(tab.open(), case)


def our_ms(tab: Tab, folder: Path, case: Case) -> list[float]:
    tab.page.context.clear_cookies()
    return move_ms(tab.open("model").upload(case.project(folder)), case)


def median_ms(times: list[float], case: Case, sliders: str) -> float:
    return median(ms for ms, move in zip(times, cycle(case.moves.split())) if move[0] in sliders)


def sliders(browser: Browser, folder: Path) -> None:
    """Each round takes every case and the stock page in turn, so that all meet the same load."""
    airline = page_cases.airline()
    cases = (airline, page_cases.daily_with_regressors(), page_cases.hourly(), page_cases.two_seasons())
    ours: dict[Case, list[float]] = {case: [] for case in cases}
    jumps: dict[Case, list[float]] = {case: [] for case in cases}
    stock: list[float] = []
    with opened(browser, folder) as (tab, _):
        for _ in range(ROUNDS):
            for case in cases:
                ours[case] += our_ms(tab, folder, case)
                jumps[case] += jump_ms(tab)
            tab.page.goto("about:blank")
            stock += stock_ms(browser, folder, airline)
    header(
        "Input to painted charts", "Move", "Median, ms", "Times the airline's", "Stock page on the airline"
    )
    for kind, names in (
        ("a step of d", "d"),
        ("a step of p, q, P or Q", "pqPQ"),
        ("a jump, not fitted ahead", ""),
    ):
        theirs = median_ms(stock, airline, names or "pq")
        mine = {case: median_ms(ours[case], case, names) if names else median(jumps[case]) for case in cases}
        for case, ms in mine.items():
            row(
                case.name,
                kind,
                figure(ms),
                figure(ms / mine[airline]),
                f"{figure(theirs)} ms, {figure(theirs / ms)}×",
            )


def draws(browser: Browser, folder: Path) -> None:
    titles = [title for name, (title, _) in PAGES.items() if name not in ("data", "every_series")]
    header("First draw, ms", "Upload to plot", *titles)
    with opened(browser, folder) as (tab, _):
        # So that no case pays for the server's start.
        our_ms(tab, folder, page_cases.weekly_co2())
        for case in page_cases.small_to_large():
            tab.page.context.clear_cookies()
            times = [painted_ms(tab.open().load(case.csv(folder)))]
            times += [first_draw_ms(tab.go(title)) for title in titles]
            row(case.name, *(f"{ms:,.0f}" for ms in times))


def first_draw_ms(tab: Tab) -> float:
    return painted_ms(tab) if tab.plot().count() else float(tab.page.evaluate("performance.now() - began"))


def features(browser: Browser, folder: Path) -> None:
    header("Click to result, ms", "Open a project", *TABS, *DOWNLOADS)
    with opened(browser, folder) as (tab, _):
        our_ms(tab, folder, page_cases.weekly_co2())
        for case in page_cases.small_to_large():
            tab.page.context.clear_cookies()
            times = [painted_ms(tab.open("model").upload(case.project(folder)))]
            times += [tab_ms(tab.go(page), name) for name, page in TABS.items()]
            tab.go("Forecast").click("Export")
            times += [download_ms(tab, name) for name in DOWNLOADS]
            row(case.name, *(f"{ms:,.0f}" for ms in times))


def tab_ms(tab: Tab, name: str) -> float:
    with tab.rerun():
        tab.main.get_by_role("tab", name=name).click()
    if tab.main.get_by_role("button", name="Run the backtest").count():
        tab.click("Run the backtest")
    return painted_ms(tab)


def download_ms(tab: Tab, name: str) -> float:
    with tab.page.expect_download():
        tab.page.get_by_role("button", name=name).click()
    return float(tab.page.evaluate("performance.now() - began"))


def start(browser: Browser, folder: Path) -> None:
    header("Seconds from launch", "First page", "First plot", "First fit")
    csv = page_cases.airline().csv(folder)
    for name in ("After installing", "After a restart"):
        began = time.perf_counter()
        with opened(browser, folder, NUMBA_CACHE_DIR=str(folder / "compiled")) as (tab, _):
            tab.open()
            times = [time.perf_counter() - began]
            tab.main.locator("input[type=file]").first.set_input_files(csv)
            tab.plot().wait_for()
            times.append(time.perf_counter() - began)
            tab.go("Model").plot().wait_for()
            row(name, *(f"{seconds:.1f}" for seconds in (*times, time.perf_counter() - began)))


def memory(browser: Browser, folder: Path) -> None:
    header("Slider moves", "Server, MB", "Browser's JavaScript heap, MB")
    tops, walk = {"p": 5, "q": 5, "P": 2, "Q": 2, "d": 2}, random.Random(0)
    with opened(browser, folder) as (tab, pid):
        tab.open("model").upload(page_cases.airline().project(folder))
        devtools = tab.page.context.new_cdp_session(tab.page)
        for move in range(MEMORY_MOVES + 1):
            if move % (MEMORY_MOVES // 5) == 0:
                devtools.send("HeapProfiler.collectGarbage")
                sizes = (
                    psutil.Process(pid).memory_info().rss,
                    devtools.send("Runtime.getHeapUsage")["usedSize"],
                )
                row(f"{move:,}", *(f"{size / 1e6:.0f}" for size in sizes))
            name = walk.choice(list(tops))
            now = tab.order(name)
            tab.slide(
                **{name: walk.choice([order for order in (now - 1, now + 1) if 0 <= order <= tops[name]])}
            )


PARTS: dict[str, Callable[[Browser, Path], None]] = {
    part.__name__: part for part in (sliders, draws, features, start, memory)
}


def main(names: list[str]) -> None:
    if not set(names) <= PARTS.keys():
        sys.exit(__doc__)
    if not (chromium := find_chromium()):
        print("Skipped: chromium is not on the PATH.")
        return
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=chromium)
        for name in names or ["sliders"]:
            PARTS[name](browser, Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
