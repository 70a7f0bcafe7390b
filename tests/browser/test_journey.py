import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.model.samples import TEXTBOOK


def test_from_the_airline_file_to_a_downloaded_forecast(tab, airline_csv):
    tab.open().load(airline_csv)
    for title in ("Stationarity", "ACF / PACF", "Model"):
        expect(tab.go(title).plot()).to_be_visible()

    # The suggestions already lead to this model, so leave it first and come back by hand.
    with tab.rerun():
        tab.keyed("transform").get_by_text("None").click()
    tab.slide(d=0, p=1, q=0, Q=0, D=0)
    expect(tab.keyed("model_criteria")).not_to_contain_text("−483.4")
    with tab.rerun():
        tab.keyed("transform").get_by_text("Log").click()
    tab.slide(m=12, d=1, D=1, p=0, q=1, P=0, Q=1)
    expect(tab.keyed("model_criteria").locator("td").first).to_have_text("−483.4")

    tab.go("Forecast")
    expect(tab.sidebar).to_contain_text("log SARIMA(0,1,1)(0,1,1)[12]")
    with tab.page.expect_download() as download:
        tab.main.get_by_role("button", name="CSV").first.click()
    table = pd.read_csv(download.value.path())
    assert table["date"][0] == "1961-01-01"
    by_r = np.exp(TEXTBOOK["log AirPassengers"]["forecast"])
    np.testing.assert_allclose(table["forecast"][:12], by_r, rtol=1e-4)
