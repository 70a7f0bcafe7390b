import pandas as pd

from components.batch import view
from components.batch.tables import open_series
from components.batch.view import open_analyses
from components.browsers import Browsers
from lagscope.batch import stored
from lagscope.batch.recipe import Recipe
from lagscope.batch.running import run
from lagscope.caching import cached
from lagscope.export.batch import all_forecasts, totals_table
from lagscope.export.spreadsheets import to_csv
from lagscope.launcher import FOLDER_VARIABLE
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


def test_sales_by_product_open_on_their_total_once(open_page):
    work = open_page("data", None).session_state["workspace"]
    for _ in range(2):
        work.load(source(products()))
    assert work.series.data.sum() == products()["Units"].sum()
    assert len(work.shelf.items) == 1 and not work.item.past
    work.load(source(stores()))
    assert work.reading.used.select == "north"


def test_the_table_outlives_the_server(open_page, tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))

    def restarted():
        monkeypatch.setattr(view, "_run", cached(run))
        return open_page("every_series", source(products()), Browsers().admit("planner", autosaves=True))

    before = restarted().button(key="start Forecasting 4 series").click().run()
    after = restarted()
    pd.testing.assert_frame_equal(after.dataframe[0].value, before.dataframe[0].value)

    (path,) = tmp_path.rglob("*.batch")
    recipe = Recipe.saved(after.session_state["workspace"].analysis)
    restored, computed = stored.load(path.read_bytes(), recipe), run(recipe)
    assert to_csv(all_forecasts(restored)) == to_csv(all_forecasts(computed))
    assert to_csv(totals_table(restored)) == to_csv(totals_table(computed))

    path.write_text('{"outcomes": [1]}')
    damaged = restarted()
    assert not damaged.dataframe and not damaged.error
    work = damaged.session_state["workspace"]
    work.close(work.item)
    work.browser.save()
    assert not path.exists()
