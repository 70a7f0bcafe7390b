from types import SimpleNamespace

from components import browsers
from components.browsers import Browsers
from lagscope.project.analysis import Analysis
from lagscope.reading.reader import Source


def visit(known, cookie, size=1):
    browser = known.admit(cookie, autosaves=False)
    browser.shelf.put(Analysis(Source("sales.csv", bytes(size))))
    browser.shelf.changed()
    known.keep(browser)
    return browser


def kept(known, cookies):
    return [cookie for cookie in cookies if known.find(cookie)]


def test_the_number_is_bounded_and_use_renews_a_place(monkeypatch):
    monkeypatch.setattr(browsers, "MAX_KEPT", 2)
    known = Browsers()
    for cookie in "abac":
        visit(known, cookie)
    assert kept(known, "abc") == ["a", "c"]


def test_the_size_is_bounded_but_an_open_tab_keeps_its_own(monkeypatch):
    monkeypatch.setattr(browsers, "MAX_BYTES", 2_500)
    known = Browsers()
    held = visit(known, "a", 1_000)
    for cookie in "bcd":
        visit(known, cookie, 1_000)
    assert kept(known, "abcd") == ["a", "c", "d"] and known.find("a") is held


def test_the_age_is_bounded(monkeypatch):
    now = [0]
    monkeypatch.setattr(browsers, "time", SimpleNamespace(time=lambda: now[0]))
    known = Browsers()
    visit(known, "old")
    now[0] = 60
    visit(known, "new")
    now[0] = browsers.MAX_IDLE_SECONDS + 1
    assert kept(known, ["old", "new"]) == ["new"]


def test_browsers_without_a_cookie_share_nothing():
    known = Browsers()
    assert visit(known, "").shelf.items and not known.admit("", autosaves=True).shelf.items
