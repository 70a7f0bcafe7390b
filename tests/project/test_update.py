from dataclasses import replace

import numpy as np
import pytest

from lagscope.errors import DataError
from lagscope.identify.choices import Choices
from lagscope.model.spec import Spec
from lagscope.project.analysis import Analysis
from lagscope.project.update import update
from lagscope.reading.examples import EXAMPLES
from lagscope.reading.reader import Ambiguity, ReadOptions, Source
from tests.batch.stores import source, stores

WHOLE = EXAMPLES["airline"].source
LINES = WHOLE.content.splitlines(keepends=True)
# The seasonal naive forecast, which needs no program to work out.
OLD = Analysis(Source("old.csv", b"".join(LINES[:-12])), choices=Choices.of(Spec().with_orders(D=1, m=12)))


def test_the_old_forecast_is_set_against_the_new_values():
    result = update(OLD, WHOLE)
    values = np.array([float(line.split(b",")[1]) for line in LINES[-24:]])
    np.testing.assert_allclose(result.outcomes["forecast"], values[:12])
    np.testing.assert_array_equal(result.outcomes["actual"], values[12:])
    assert f"off by {np.abs(values[12:] - values[:12]).mean():.2f} on average" in result.verdict
    assert "too high on 0 of 12" in result.verdict
    assert result.notes == ("New values: 12.",)
    assert result.analysis == replace(OLD, source=WHOLE)


def test_a_suggested_model_is_carried_over_as_it_was():
    old = Analysis(OLD.source)
    assert update(old, WHOLE).analysis.choices == Choices.of(old.spec())


def test_revised_and_missing_history_is_reported():
    content = b"".join(LINES[:1] + LINES[4:]).replace(b",559", b",560")
    _, revised, lacking = update(OLD, Source("new.csv", content)).notes
    assert revised.endswith("revised: 1.") and lacking.endswith(": 3.")


def test_a_file_with_nothing_new_has_no_verdict():
    result = update(OLD, OLD.source)
    assert result.verdict is None and "no values after" in result.notes[0]


@pytest.mark.parametrize("end", [{"until": "1959-12-01"}, {"last_row": len(LINES) - 12}])
def test_an_end_does_not_hide_the_new_values(end):
    old = replace(OLD, read_options=ReadOptions(**end))
    assert len(update(old, WHOLE).outcomes) == 12


def test_another_calendar_is_refused():
    with pytest.raises(DataError, match="another calendar"):
        update(OLD, EXAMPLES["sunspots"].source)


TABLE = stores().query("store != 'new'").dropna()
NORTH = Analysis(source(TABLE[TABLE["month"] < "2023-07"]), choices=Choices.of(Spec(d=1)))


def test_the_series_is_found_by_name_whatever_the_order_of_rows():
    actual = update(NORTH, source(TABLE[::-1])).outcomes["actual"]
    assert list(actual) == list(TABLE.query("store == 'north'")["sales"][-6:])


def test_the_column_is_found_by_name_whatever_the_order_of_columns():
    wide = TABLE.pivot(index="month", columns="store", values="sales")[["north", "east"]].reset_index()
    old = replace(NORTH, source=source(wide[:-6]))
    actual = update(old, source(wide[["month", "east", "north"]])).outcomes["actual"]
    assert list(actual) == list(wide["north"][-6:])


def test_a_series_that_the_newer_file_lacks_is_asked_for():
    renamed = source(TABLE.replace("north", "polar")[::-1])
    with pytest.raises(Ambiguity, match="no “north”"):
        update(NORTH, renamed)
    assert "polar" in update(NORTH, renamed, (("select", "polar"),)).after.data.name
