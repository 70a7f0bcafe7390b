from components.batch.tables import open_series
from components.batch.view import open_analyses
from lagscope.batch.recipe import Recipe
from lagscope.reading.reader import ReadOptions
from tests.batch.stores import products, source, stores


def test_nothing_runs_until_asked_and_a_changed_method_asks_again(open_page):
    app = open_page("every_series", source(stores()))
    assert not app.dataframe
    app.button(key="start Forecasting 4 series").click().run()
    table = app.dataframe[0].value
    assert table["series"][0] == "new" and table["model"][1:].str.startswith("blend").all()
    app.segmented_control(key="batch_method").set_value("Current model").run()
    assert not app.dataframe
    app.button(key="start Forecasting 4 series").click().run()
    assert set(app.dataframe[0].value["model"][1:]) == {app.session_state["workspace"].analysis.spec().label}


def test_a_file_of_one_series_says_so(open_page):
    assert "holds one series" in open_page("every_series").info[0].value


def test_a_row_opens_the_analysis_that_its_series_already_has(open_page):
    work = open_page("every_series", source(products())).session_state["workspace"]

    def opened(name):
        first, *others = open_analyses(work)
        open_series(work, Recipe.saved(first, others), name)
        return work.item

    roll = opened("Roll")
    work.set_orders(p=2)
    opened("Tart")
    assert opened("Roll") is roll and work.analysis.spec().p == 2 and work.analysis.method == "model"
    assert len(work.shelf.items) == 3


def test_a_slow_item_opens_on_its_mean_rate_and_the_sliders_can_be_chosen(open_page):
    app = open_page("forecast", source(products()), read_options=ReadOptions(select="Tart"))
    assert app.selectbox(key="forecast.method").value == "rate"
    assert any("not SARIMA" in line.value for line in app.caption)
    app.selectbox(key="forecast.method").set_value("model").run()
    assert app.session_state["workspace"].analysis.outlook().fit
