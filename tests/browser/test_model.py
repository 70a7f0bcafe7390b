import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from starlette.status import WS_1008_POLICY_VIOLATION

from components.server import LIVE_PATH
from lagscope import fit
from lagscope.identify.choices import Choices
from lagscope.model.spec import Spec
from lagscope.project import file as project
from lagscope.project.analysis import Analysis
from lagscope.reading.examples import EXAMPLES
from lagscope.reading.reader import Source
from tests.browser.driver import SCREEN
from tests.browser.layout import SCREENS, flaws, resize
from tests.model.samples import AIRLINE, arma

AIRLINE_MODEL = Spec.of((0, 1, 1), (0, 1, 1, 12), transform="log")


@pytest.fixture
def with_model(tab, new_tab, tmp_path):
    """Each call is another person's browser."""
    tabs = []

    def opened(spec=AIRLINE_MODEL, source=EXAMPLES["airline"].source, **options):
        path = tmp_path / project.file_name(source)
        path.write_bytes(project.save(Analysis(source, choices=Choices.of(spec))))
        used = new_tab(**options) if options or tabs else tab
        tabs.append(used)
        used.open("model").upload(path).plot("model_fit").wait_for()
        return used.settle()

    return opened


def expect_model(tab, label):
    expect(tab.keyed("model_heading").get_by_role("heading")).to_have_text(label)


def open_view(tab, name):
    with tab.rerun():
        tab.page.get_by_role("tab", name=name).click()


def hourly(values):
    hours = pd.date_range("2015-01-01", periods=len(values), freq="h", name="hour")
    return Source("load.csv", pd.DataFrame({"load": values}, hours).to_csv(float_format="%.4f").encode())


def test_the_chart_stays_in_view_in_place_and_zoomed_as_the_sliders_move(with_model):
    tab = with_model()
    box = tab.plot().bounding_box()
    assert box["y"] + box["height"] <= SCREEN["height"]
    for name in "pdqPDQm":
        expect(tab.keyed(f"order_{name}")).to_be_in_viewport(ratio=1)

    tab.page.mouse.move(box["x"] + 200, box["y"] + 100)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + 400, box["y"] + 100, steps=3)
    tab.page.mouse.up()
    tab.page.wait_for_function("plot => !plot.layout.xaxis.autorange", arg=tab.plot().element_handle())
    zoom = tab.plot().evaluate("plot => (plot.isOriginal = true, plot.layout.xaxis.range)")
    for move in ({"Q": 0}, {"d": 2}):
        assert tab.slide(**move).plot().bounding_box() == box
    assert tab.plot().evaluate("plot => plot.isOriginal && plot.layout.xaxis.range") == zoom


def fitted_line(tab):
    return tab.plot().evaluate("plot => Array.from(plot._fullData[1].y)")


def test_a_held_slider_draws_each_fit_and_letting_go_is_one_step(with_model):
    tab = with_model()
    runs = tab.runs
    with tab.holding("q") as move_to:
        for q in (0, 2, 3):
            move_to(q)
            expected = fit(AIRLINE, (0, 1, q), (0, 1, 1, 12), transform="log")
            expect(tab.keyed("model_criteria")).to_contain_text(f"−{-expected.aic:.1f}")
            expect_model(tab, expected.spec.label)
            expect(tab.keyed("model_terms").locator("tbody tr")).to_have_count(q + 1)
            expect(tab.keyed("model_check")).to_contain_text("white noise" if q else "Correlation is left")
            np.testing.assert_allclose(fitted_line(tab), expected.fitted, rtol=1e-6)
        assert tab.runs == runs
    expect(tab.sidebar).to_contain_text(expected.spec.label)
    expect(tab.keyed("order_q").locator("[data-kind=best]")).to_have_attribute(
        "title", "q = 1: BIC −474.8, the lowest"
    )
    expect(tab.tab("Trail").keyed("model_trail").locator("tbody tr")).to_have_count(2)
    expect_model(tab.click("Undo"), AIRLINE_MODEL.label)
    assert tab.order("q") == 1


def test_a_step_is_drawn_before_the_server_answers(with_model):
    tab = with_model()
    expect(tab.page.locator(".slider-q:not(.outdated) i").nth(3)).to_have_attribute("data-kind", "sound")
    tab.page.evaluate("() => { WebSocket.prototype.send = () => {} }")
    tab.slider("d").press("ArrowLeft")
    expected = fit(AIRLINE, (0, 0, 1), (0, 1, 1, 12), constant=False, transform="log")
    np.testing.assert_allclose(fitted_line(tab), expected.fitted, rtol=1e-6)


def test_a_finger_and_a_held_key_are_followed_too(with_model):
    tab = with_model(has_touch=True)
    box, touch = tab.slider("Q").bounding_box(), tab.page.context.new_cdp_session(tab.page)
    for kind, share in (("touchStart", 0.36), ("touchMove", 0.2), ("touchMove", 0.05)):
        point = {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    expect_model(tab, "log SARIMA(0,1,1)(0,1,0)[12]")
    expect(tab.sidebar).to_contain_text(AIRLINE_MODEL.label)
    with tab.rerun():
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    tab.slider("p").focus()
    for p in (1, 2):
        tab.page.keyboard.down("ArrowRight")
        expect_model(tab, f"log SARIMA({p},1,1)(0,1,0)[12]")
    expect(tab.sidebar).to_contain_text("log SARIMA(0,1,1)(0,1,0)[12]")
    with tab.rerun():
        tab.page.keyboard.up("ArrowRight")
    expect(tab.sidebar).to_contain_text("log SARIMA(2,1,1)(0,1,0)[12]")


def test_a_finger_that_scrolls_from_a_slider_leaves_it_and_a_tap_moves_it(with_model):
    tab = with_model(has_touch=True)
    resize(tab.page, *SCREENS[0])
    box, touch = tab.slider("q").bounding_box(), tab.page.context.new_cdp_session(tab.page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    with tab.rerun():
        for kind, rise in (("touchStart", 0), ("touchMove", 30), ("touchMove", 60), ("touchMove", 90)):
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - rise}]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert tab.order("q") == 1
    expect_model(tab, AIRLINE_MODEL.label)
    with tab.rerun():
        tab.slider("q").tap()
    expect_model(tab, "log SARIMA(0,1,6)(0,1,1)[12]")


def test_three_seasons_and_their_charts_fit_a_small_screen(with_model):
    tab = with_model(Spec.of((0, 1, 1), [(0, 0, 0, 3), (0, 0, 0, 4), (0, 1, 1, 12)]))
    resize(tab.page, 1024, 700)
    expect(tab.plot()).to_be_in_viewport(ratio=1)
    assert flaws(tab.page) == []


def test_a_typed_period_without_a_fit_can_be_dragged_away_from(with_model):
    tab = with_model()
    box = tab.keyed("order_m").get_by_role("spinbutton")
    with tab.rerun():
        box.fill("200")
        box.press("Enter")
    expect(tab.keyed("model_verdict")).to_contain_text("observations")
    with tab.holding("m") as move_to:
        for stop, m in ((2, 4), (4, 6), (9, 52)):
            move_to(stop)
            expect_model(tab, f"log SARIMA(0,1,1)(0,1,1)[{m}]")
            expect(tab.keyed("model_terms")).to_contain_text("sma1")
    assert tab.order("m") == 52


ASK = """([url, question]) => new Promise(done => {
    const socket = new WebSocket(url);
    socket.onopen = () => socket.send(JSON.stringify(question));
    socket.onmessage = () => done("answered");
    socket.onclose = ({code}) => done(code);
})"""


def test_only_the_owner_s_browser_is_answered(with_model):
    owner, other = with_model(), with_model()
    question = {
        "id": owner.page.evaluate("sessionStorage.getItem('lagscope-open-analysis')"),
        **{"turn": 1, "moves": [["p", 1]], "periods": [12], "view": "Fit"},
        **{"is_whole": False, "is_draft": False, "draws": True},
    }
    asked = [f"{owner.url.replace('http', 'ws')}/{LIVE_PATH}", question]
    assert [tab.page.evaluate(ASK, asked) for tab in (owner, other)] == ["answered", WS_1008_POLICY_VIOLATION]


def test_ten_quick_moves_end_on_the_last_one_s_model(with_model):
    tab = with_model()
    for name, key in zip("pppqqqpqPp", ["Right"] * 6 + ["Left", "Left", "Right", "Left"], strict=True):
        tab.slider(name).press(f"Arrow{key}")
    last = fit(AIRLINE, (1, 1, 3), (1, 1, 1, 12), transform="log")
    expect_model(tab, last.spec.label)
    expect(tab.keyed("model_criteria")).to_contain_text(f"−{-last.aic:.1f}")
    tab.settle()
    assert [tab.order(name) for name in "pqP"] == [1, 3, 1]
    np.testing.assert_allclose(fitted_line(tab), last.fitted, rtol=1e-6)


def test_the_heaviest_position_shows_progress_can_be_left_and_freezes_nobody(with_model):
    other = with_model()
    tab = with_model(Spec.of((12, 2, 12), (3, 2, 3, 366)).without_arma(), hourly(arma(20_000, ar=[0.7])))
    for name in "pqPQ":
        tab.slider(name).press("End")
    heaviest = tab.sidebar.get_by_text("Fitting SARIMA(12,2,12)(3,2,3)[366]")
    expect(heaviest).to_be_visible()

    expect(other.slide(Q=0).keyed("model_criteria")).to_contain_text("−450.0")
    expect(heaviest).to_be_visible()

    for name in "PQqp":
        tab.slider(name).press("Home")
    expect_model(tab, "SARIMA(0,2,0)(0,2,0)[366]")
    expect(tab.keyed("model_terms")).to_contain_text("no coefficients")
    expect(heaviest).to_have_count(0)


def test_the_next_step_subset_lags_and_the_trail(with_model):
    tab = with_model(AIRLINE_MODEL.with_orders(Q=0))
    expect(tab.keyed("model_verdict")).to_contain_text("A residual spike remains at lag 12: try Q = 1.")
    expect_model(tab.click("Try Q = 1"), AIRLINE_MODEL.label)

    tab.click("Lags")
    with tab.rerun():
        tab.keyed("lags_q").get_by_text("3", exact=True).click()
    expect_model(tab, "log SARIMA(0,1,[1,3])(0,1,1)[12]")
    expect(tab.keyed("model_terms").locator("td:first-child")).to_have_text(["ma1", "ma3", "sma1"])

    open_view(tab.click("Lags"), "Trail")
    with tab.rerun():
        tab.main.get_by_role("button", name="Restore").last.press("Enter")
    expect_model(tab, "log SARIMA(0,1,1)(0,1,0)[12]")


def test_a_long_series_opens_on_its_end_and_keeps_its_extremes_when_drawn_whole(with_model):
    values = arma(5000, seed=1)
    values[1234] = 4.4
    tab = with_model(Spec.of((0, 0, 0)), hourly(values))
    drawn = "plot => Array.from(plot._fullData[0].y)"
    np.testing.assert_allclose(tab.plot().evaluate(drawn), values[-300:], atol=1e-4)
    with tab.rerun():
        tab.main.get_by_text("Draw all 5,000 points").click()
    whole = tab.plot().evaluate(drawn)
    assert 300 < len(whole) < 2000
    assert (min(whole), max(whole)) == pytest.approx((values.min(), 4.4), abs=1e-4)
