"""The expected values follow the rules in the manual of 0.1, worked out with pandas."""

import json
from hashlib import sha256

import numpy as np
import pandas as pd
import pytest

from lagscope.project.analysis import Analysis
from lagscope.project.earlier_reading import with_earlier_guesses
from lagscope.project.file import load_all, save
from lagscope.reading.reader import ReadOptions, Source
from tests.reading.test_formats import FRAME, workbook

RANDOM = np.random.default_rng(0)
DAYS = pd.Series(RANDOM.integers(10, 90, 60).astype(float), pd.date_range("2020-01-01", periods=60))
LOG = pd.Series(RANDOM.integers(10, 90, 200).astype(float), np.sort(RANDOM.choice(DAYS.index, 200)))
REFUNDS = LOG.mask(np.arange(200) % 20 == 7, -100)
YEARS = pd.Series(np.arange(12.0) ** 2, pd.to_datetime([f"{2000 + n}-{6 + 3 * (n > 5)}" for n in range(12)]))


def csv(data, name="Sales", **columns):
    return data.to_frame(name).assign(**columns).to_csv(index_label="Date").encode()


CASES = {
    "prices were averaged": (csv(LOG, "Total price"), LOG.resample("D").mean()),
    "the first of two values": (csv(pd.concat([DAYS, DAYS[5:6] + 1])), DAYS),
    "a code among transactions": (csv(REFUNDS), REFUNDS[REFUNDS > 0].resample("D").sum(min_count=1)),
    "products": (csv(LOG, Item=np.resize(list("abc"), 200)), LOG.resample("D").sum(min_count=1)),
    "a year's end that moves": (csv(YEARS), YEARS.resample("QS").first()),
    "months before day numbers": (
        pd.DataFrame({"n": np.arange(43831, 43891), "Year": 2020, "Month": DAYS.index.month, "Sales": DAYS})
        .to_csv(index=False)
        .encode(),
        DAYS.resample("MS").sum(),
    ),
    "a sheet a year": (workbook({"A": FRAME[:24], "B": FRAME[24:]}), FRAME["Sales"][:24]),
    "unnamed columns": (b"1.5 7.5 3.5\n4.5 2.5 6.5\n9.5 1.5 2.5\n", [1.5, 4.5, 9.5]),
}


def format_1(content, **options):
    document = json.loads(save(Analysis(Source("sales.csv", b"1"))))
    saved = {"source": {"name": "sales.csv", "content": (name := sha256(content).hexdigest())}}
    saved |= {"read_options": options, "choices": {"ar": [1, 2]}}
    document |= {"version": 1, "model": None, "analysis": saved, "files": {name: {"text": content.decode()}}}
    (opened,) = load_all(Source("old.lagscope", json.dumps(document).encode()))
    return opened


MONTHS = [f"2020-{month:02}-01;{month * 7 % 11 + 20}" for month in range(1, 13)]
SEASONS = ["DJF", "JFM", "FMA", "MAM", "AMJ", "MJJ", "JJA", "JAS", "ASO", "SON", "OND", "NDJ"]
MISREAD = {
    "1 row of totals": "Date;Sales\n" + "\n".join(MONTHS) + "\n2021-01-01;302",
    "970,-": "Date;Sales\n" + ",-\n".join(MONTHS),
    "a flag": "Date;Sales\n" + "\n".join(MONTHS) + "#",
    "DJF": "Season,Year,Index\n" + "\n".join(f"{s},{y},{y % 7}.5" for y in (2001, 2002) for s in SEASONS),
    "2019.01": "Name," + ",".join(f"2020.{m:02}" for m in range(1, 13)) + "\nSales" + ",5,7" * 6,
}


@pytest.mark.parametrize("cause", MISREAD)
def test_a_corrected_reading_is_told_until_the_project_is_saved_again(cause):
    opened = format_1(MISREAD[cause].encode())
    assert "Corrected in “sales.csv”" in opened.notice and cause in opened.notice
    assert opened.analysis.choices.ar == (1, 2)
    assert not load_all(Source("new.lagscope", save(opened)))[0].notice


def test_a_plain_file_has_its_series_named_and_no_correction():
    notice = format_1(csv(DAYS)).notice
    assert "60 values from 1 Jan 2020 to 29 Feb 2020" in notice and "Corrected" not in notice


def test_only_the_options_that_a_misreading_made_up_are_lifted():
    opened = format_1(MISREAD["DJF"].encode(), select="Nowhere", masked=[["2001-03", "2001-04"]])
    assert opened.analysis.reading().series.data.count() == 22 and "select='Nowhere'" in opened.notice


def test_sums_and_closed_days_stay_as_they_were():
    gappy = DAYS.drop(DAYS.index[3:12])
    summed = format_1(csv(gappy), resample="monthly").analysis.reading().series.data
    np.testing.assert_allclose(summed, gappy.resample("MS").sum())
    shop = (DAYS + 300 * (DAYS.index.day_of_week == 5))[(DAYS.index.day_of_week < 6) | (DAYS.index.day == 19)]
    np.testing.assert_allclose(format_1(csv(shop)).analysis.reading().series.data, shop)
    log = shop.repeat(9).set_axis(shop.index.repeat(9) + pd.to_timedelta(RANDOM.random(9 * len(shop)), "D"))
    series = format_1(csv(log)).analysis.reading().series
    np.testing.assert_allclose(series.data, 9 * shop)
    assert series.period == 6


@pytest.mark.parametrize("case", CASES)
def test_a_stored_file_gives_its_series(case):
    content, expected = CASES[case]
    stored = Analysis(Source("stored", content), ReadOptions(empty="gaps"))
    np.testing.assert_allclose(with_earlier_guesses(stored).reading().series.data, expected)
