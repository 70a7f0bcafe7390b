from itertools import cycle

import pytest

from tests.batch.stores import stores
from tests.browser.layout import SCREENS, flaws, resize

PAGES = ("Stationarity", "ACF / PACF", "Model", "Regressors", "Compare", "Forecast")


def flaws_on_every_screen(page, name):
    """The theme changes with each screen, which redraws the charts. The last screen has the menu in view."""
    found = []
    for (width, height), theme in zip(SCREENS, cycle(("light", "dark"))):
        page.emulate_media(color_scheme=theme)
        resize(page, width, height)
        found += [f"{name} at {width}: {flaw}" for flaw in flaws(page)]
    return found


def flaws_of_page(tab, name):
    """Its further tabs are seen on the narrowest screen."""
    found, tabs = [], tab.main.get_by_role("tab")
    if tabs.count():
        resize(tab.page, *SCREENS[0])
        for inner in tabs.all()[::-1]:
            with tab.rerun():
                inner.click()
            found += [f"{name}, {inner.inner_text()}: {flaw}" for flaw in flaws(tab.page)]
    return found + flaws_on_every_screen(tab.page, name)


def test_every_page_can_be_read_on_every_screen(tab, tmp_path):
    found = flaws_of_page(tab.open(), "The first page")
    found += flaws_of_page(tab.click("Airline passengers"), "Data")
    for name in PAGES:
        found += flaws_of_page(tab.go(name), name)
    stores().to_csv(file := tmp_path / "shops.csv", index=False)
    tab.go("Data").load(file).go("Every series").click("Forecast 4 series")
    assert found + flaws_of_page(tab, "Every series") == []


@pytest.mark.parametrize(
    ("style", "flaw"),
    [
        ("", None),
        ("width: 60px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis", "clipped"),
        ("height: 8px; overflow: auto", "clipped"),
        ("margin-top: -16px", "overlapping"),
        ("width: 20px; overflow-wrap: anywhere", "squeezed"),
        ("opacity: 0.5", "pale"),
        ("width: 3000px", "scrolls sideways"),
    ],
)
def test_the_check_sees_each_kind_of_flaw(browser, style, flaw):
    with browser.new_page() as page:
        page.set_content(f'<div class="stMain">A heading<div style="{style}">A sentence below it</div></div>')
        assert [each.startswith(flaw) for each in flaws(page)] == ([True] if flaw else [])
