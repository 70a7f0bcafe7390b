import errno
import os

from components import shelf
from components.browsers import Browsers
from components.shelf import Shelf
from lagscope.forecasting.outlook import ForecastOptions
from lagscope.project.analysis import Analysis
from lagscope.reading.reader import ReadOptions, Source
from tests.batch.stores import source, stores
from tests.pages.model_page import order, slide


def workspace(app):
    return app.session_state["workspace"]


def test_undo_and_redo_walk_through_changes_and_other_series(open_page):
    app = open_page("model")
    work = workspace(app)
    states = [work.analysis]
    for path, value in (
        ("choices.d", 0),
        ("read_options.masked", (("1955-03", "1955-03"),)),
        ("read_options.resample", "quarterly"),
        ("forecast.horizon", 5),
    ):
        work.set(path, value)
        states.append(workspace(app.run()).analysis)
    assert states[3].read_options.masked and states[3].choices.d is None
    for expected in states[-2::-1]:
        assert workspace(app.button("undo").click().run()).analysis == expected
    assert app.button("undo").disabled and len(work.trail) == 2
    for expected in states[1:]:
        assert workspace(app.button("redo").click().run()).analysis == expected
    assert app.button("redo").disabled


def test_all_that_one_action_changes_is_one_step(open_page):
    app = open_page("data")
    work, before = workspace(app), workspace(app).analysis
    work.set("choices.d", 0)
    work.set("forecast.horizon", 5)
    assert workspace(app.run().button("undo").click().run()).analysis == before


def test_a_tab_that_is_behind_changes_nothing_and_says_so(open_page):
    first = open_page("model")
    second = open_page("model", None, workspace(first).browser)
    slide(first, p=3)
    slide(second, q=4)
    assert "Another tab" in second.warning[0].value
    assert (order(second, "p"), workspace(first).item.analysis.choices.ma) == (3, None)


def test_each_series_of_a_file_has_one_analysis_and_one_copy_of_the_bytes(open_page):
    work = workspace(open_page("data", source(stores()), forecast=ForecastOptions(5)))
    north = work.analysis
    work.open(Analysis(source(stores()), ReadOptions(select="east")))
    assert work.analysis.source.content is north.source.content
    for name in ("north", "east", "north"):
        work.set("read_options.select", name)
    assert work.analysis == north and len(work.shelf.items) == 2


def test_a_full_shelf_gives_up_untouched_files_first_and_says_so(monkeypatch):
    monkeypatch.setattr(shelf, "USUAL_BYTES", 2_500)
    monkeypatch.setattr(shelf, "MAX_BYTES", 4_500)
    held = Shelf()

    def titles_after(names):
        for name in names:
            worked_on = ForecastOptions(5 if name.isupper() else None)
            held.put(Analysis(Source(name, name.encode() * 1_000), forecast=worked_on))
            held.changed()
        return "".join(item.title for item in held.items)

    assert titles_after("Ab") == "Ab"
    held.shown[monkeypatch] = held.items[1]
    assert titles_after("cd") == "Abd"
    assert "no more room for “c”" in held.take_notices()[0]
    held.shown.clear()
    assert titles_after("EFGH") == "EFGH" and held.size == 4_000


def test_the_page_says_when_autosave_fails(open_page, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        app = open_page("data", browser=Browsers().admit("full disk", autosaves=True))
        assert "Autosave failed: No space" in app.warning[0].value
    assert not app.run().warning


def test_an_update_asks_the_readers_question_with_buttons(open_page):
    def monthly(spelling, count):
        rows = (f"{spelling.format(month)},{month * month}\n" for month in range(1, count + 1))
        return f"date,y\n{''.join(rows)}".encode()

    app = open_page("data", Source("old.csv", monthly("2020-{:02}-01", 10)))
    app.session_state["project_menu"] = True
    app.run().file_uploader("update_data_0").upload("new.csv", monthly("01/{:02}/2020", 12))
    app.session_state["project_menu"] = True
    answers = [button for button in app.run().button if "update_answer" in (button.key or "")]
    assert len(answers) == 2 and not app.error
    answers[0].click().run()
    assert workspace(app).analysis.read_options.date_order == "dmy"
    assert workspace(app).series.data.count() == 12


def test_a_tab_knows_that_it_is_behind_a_change_made_during_its_run(open_page):
    first = open_page("data").session_state["workspace"]
    second = open_page("data", None, first.browser).session_state["workspace"]
    first.set_orders(p=2)
    assert second.version < first.shelf.version
    second.sync()
    assert second.version == first.shelf.version
