import numpy as np
import pandas as pd
import pytest

from lagscope.forecasting.outlook import ForecastOptions
from lagscope.forecasting.pins import MAX_PINS, Pin
from lagscope.identify.choices import Choices
from lagscope.model.spec import Spec
from lagscope.reading.reader import ReadOptions, Source
from lagscope.regressors.plan import Column, RegressorPlan
from lagscope.series.transforms import LOG

AIRLINE = Spec.of((0, 1, 1), (0, 1, 1, 12), transform="log")
TABS = ("Search", "Pinned models", "Backtest", "Blend")
SALES = ReadOptions(value="Sales")


def yearly(values, **columns):
    dates = pd.date_range("1980", periods=len(values), freq="YS", name="Year")
    return Source("sales.csv", pd.DataFrame({"Sales": values, **columns}, dates).to_csv().encode())


def on_tab(app, tab):
    app.session_state["compare_tab"] = tab
    assert not app.run().exception
    return app


def words(app):
    return " ".join(element.value for kind in (app.markdown, app.caption, app.warning) for element in kind)


def analysis(app):
    return app.session_state["workspace"].analysis


def test_the_search_runs_at_once_and_its_best_can_be_used(open_page):
    app = open_page("compare", choices=Choices().with_orders(p=3))
    assert app.dataframe[0].value["model"].iloc[0] == AIRLINE.short_label
    app.button(key="use_best").click().run()
    assert analysis(app).choices == Choices.of(AIRLINE)
    assert app.dataframe[0].value["model"].iloc[0] == f"● {AIRLINE.short_label}"


def test_the_search_keeps_to_the_users_differencing(open_page):
    app = open_page("compare", yearly(np.random.default_rng(0).normal(size=40)), choices=Choices(d=2))
    assert app.dataframe[0].value["model"].str.contains(r"\(\d,2,\d\)").all()


def test_the_criterion_moves_the_table_and_the_untouched_sliders_together(open_page):
    app = open_page("compare", yearly(np.random.default_rng(0).normal(size=60)))
    by_bic = analysis(app).spec()
    assert app.dataframe[0].value["model"].iloc[0] == f"● {by_bic.short_label}"
    app.segmented_control(key="search.criterion").set_value("aicc").run()
    assert (
        app.dataframe[0].value["model"].iloc[0]
        == f"● {analysis(app).spec().short_label}"
        != f"● {by_bic.short_label}"
    )


def test_pins_come_and_go_up_to_the_limit(open_page):
    app = open_page("compare")
    app.button(key="pin_from_search").click().run()
    assert analysis(app).pins == (Pin(AIRLINE),)
    app.button(key="pin_from_search").click().run()
    assert analysis(app).pins == ()
    full = open_page("compare", pins=tuple(Pin(Spec(ar=(lag + 1,))) for lag in range(MAX_PINS)))
    assert full.button(key="pin_from_search").disabled


def test_pinned_models_give_reasons_and_survive_one_that_cannot_be_fitted(open_page):
    pins = Pin(AIRLINE.with_orders(p=1)), Pin(AIRLINE.with_orders(d=0)), Pin(Spec().with_orders(P=1, m=200))
    app = on_tab(open_page("compare", pins=pins), "Pinned models")
    assert list(app.dataframe[0].value["incomparable"]) == ["", "d is 0, not 1", ""]
    assert "needs 201 observations" in app.warning[0].value
    app.button(key="remove pin 2").click()
    assert not on_tab(app, "Pinned models").warning
    app.button(key="use pin 1").click().run()
    assert analysis(app).choices.d == 0


def test_the_backtest_shows_the_best_case_apart(open_page):
    rain, noise = np.random.default_rng(0).normal(size=(2, 30))
    plan = RegressorPlan((Column("Rain", future="hold"),))
    app = open_page("compare", yearly(9 * rain + noise, Rain=rain), read_options=SALES, plan=plan)
    scores = on_tab(app, "Backtest").dataframe[0].value.set_index("method")
    assert {"Automatic choice", "Blend", "Naive"} < set(scores.index)
    assert scores.loc["Blend", "mae_hindsight"] < scores.loc["Blend", "mae"] / 3


def test_a_huge_series_is_searched_at_once_and_mapped_when_asked(open_page):
    values = np.random.default_rng(0).normal(size=100_000)
    source = Source("long.csv", pd.Series(values, name="Sales").to_csv(index=False).encode())
    app = open_page("compare", source, choices=Choices.of(Spec()))
    assert app.dataframe[0].value["model"].str.contains(r"\(\d,\d,\d\)").all()
    assert app.button(key="start Mapping").label == "Draw the map"


@pytest.mark.parametrize("blend", [False, True])
def test_the_forecast_page_shows_measured_coverage(open_page, blend):
    source = yearly(50 + np.random.default_rng(1).normal(size=24).cumsum())
    assert "95% band held" in words(
        open_page("forecast", source, forecast=ForecastOptions(method="blend" if blend else "model"))
    )


@pytest.mark.parametrize(
    "values",
    [[4.0] * 12, [1, 3, 2, 5, 4], [0] * 11 + [5], [1, 2, None, 5, None, 4, 7, None, 9, 8, None, 12]],
    ids=["constant", "five", "one spike", "gaps"],
)
def test_awkward_series_fill_every_tab(open_page, values):
    app = open_page("compare", yearly(values), read_options=SALES)
    for tab in TABS:
        assert on_tab(app, tab).dataframe and not app.error
        assert not np.isinf(app.dataframe[0].value.select_dtypes(float)).any(axis=None)


def test_the_pin_beside_the_best_takes_the_best_and_not_the_sliders(open_page):
    app = open_page("compare", choices=Choices().with_orders(p=3))
    app.button(key="pin_from_search").click().run()
    assert [pin.spec for pin in analysis(app).pins] == [AIRLINE]


@pytest.mark.parametrize("tab", ["Pinned models", "Backtest"])
def test_an_impossible_transform_does_not_hide_the_pins(open_page, tab):
    pin = Pin(Spec.of((1, 0, 0)), RegressorPlan())
    data = yearly(np.random.default_rng(0).normal(size=30))
    app = on_tab(open_page("compare", data, choices=Choices(transform=LOG), pins=(pin,)), tab)
    assert pin.label in app.dataframe[0].value.to_numpy()
    assert "left out. The log transform is undefined" in words(app)
