from tests.batch.stores import source, stores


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
