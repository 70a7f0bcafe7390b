from datetime import date, datetime
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from lagscope.errors import DataError
from lagscope.export import tables
from lagscope.export.spreadsheets import MAX_SHEET_ROWS, to_csv, to_excel
from lagscope.forecasting.outlook import ForecastOptions
from lagscope.project.analysis import Analysis
from lagscope.reading.examples import EXAMPLES

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "{=1+1}", "https://example.org"]
NAMED = pd.DataFrame({"=name": FORMULAS, "value": -1.5})


def cells(content):
    return (
        CalamineWorkbook.from_filelike(BytesIO(content))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )


def test_text_is_never_a_formula_in_excel():
    content = to_excel({"Sheet": NAMED})
    assert cells(content) == [["=name", "value"], *([text, -1.5] for text in FORMULAS)]
    xml = ZipFile(BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in xml and b"hyperlink" not in xml


def test_text_is_never_a_formula_in_csv_and_numbers_stay_numbers():
    lines = to_csv(NAMED).decode().splitlines()
    assert lines[:5] == ["'=name,value", "'=1+1,-1.5", "'+A1,-1.5", "'-A1,-1.5", "'@SUM(A1),-1.5"]


def test_excel_gets_what_it_has_no_number_for_as_text():
    dates = pd.to_datetime(["1700-01-01 00:00", "2020-01-01 00:00", "2020-01-01 06:30"])
    assert cells(to_excel({"Sheet": pd.DataFrame({"date": dates, "y": [np.inf, np.nan, 1]})}))[1:] == [
        ["1700-01-01", "inf"],
        [date(2020, 1, 1), ""],
        [datetime(2020, 1, 1, 6, 30), 1],
    ]


def test_too_many_rows_for_a_sheet_are_refused():
    with pytest.raises(DataError, match="Take it as CSV"):
        to_excel({"Sheet": pd.DataFrame({"y": np.zeros(MAX_SHEET_ROWS)})})


@pytest.mark.parametrize("blend", [False, True])
def test_the_workbook_holds_the_pages_numbers_and_names_their_models(blend):
    analysis = Analysis(
        EXAMPLES["airline"].source, forecast=ForecastOptions(method="blend" if blend else "model")
    )
    sheets = pd.read_excel(BytesIO(tables.workbook(analysis)), None, engine="calamine", index_col=0)
    fit, outlook = analysis.fit(), analysis.outlook()
    assert set(sheets["Forecast"].pop("model")) == {outlook.label} and ("Blend" in sheets) == blend
    np.testing.assert_allclose(sheets["Forecast"], outlook.table, rtol=1e-15)
    assert set(sheets["Coefficients"].pop("model")) == {fit.spec.label}
    np.testing.assert_allclose(sheets["Coefficients"], fit.coefficients, rtol=1e-15)
    fitted = sheets["Fitted and residuals"]
    assert len(fitted) == 144 and fitted["residual"].first_valid_index() == pd.Timestamp("1950-02-01")
    np.testing.assert_allclose(fitted["fitted"].dropna(), fit.fitted, rtol=1e-15)
