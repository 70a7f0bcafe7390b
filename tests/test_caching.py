import numpy as np
import pandas as pd
import pytest

from lagscope import caching
from lagscope.caching import cached
from lagscope.errors import Cancelled, DataError
from lagscope.monitor import Monitor
from lagscope.series.timeseries import TimeSeries


def counting(function):
    calls = []

    @cached
    def counted(*args, **kwargs):
        calls.append(args)
        return function(*args)

    return counted, calls


@pytest.mark.parametrize("wrap", [np.asarray, pd.Series, pd.DataFrame, lambda y: TimeSeries(pd.Series(y))])
def test_every_value_of_long_data_is_in_the_key(wrap):
    function, calls = counting(lambda data: None)
    values = np.arange(60_000.0)
    function(wrap(values.copy()))
    function(wrap(values.copy()), monitor=Monitor())
    assert len(calls) == 1
    values[31_337] += 1e-6
    function(wrap(values))
    assert len(calls) == 2


def test_dates_are_in_the_key():
    function, calls = counting(lambda data: None)
    for start in ("2020", "2021"):
        function(pd.Series([1.0, 2.0], pd.date_range(start, periods=2)))
    assert len(calls) == 2


def test_the_least_recently_used_result_goes_first():
    function, calls = counting(abs)
    for number in [*range(caching.MAX_ENTRIES), 0, caching.MAX_ENTRIES]:
        function(number)
    calls.clear()
    function(0)
    function(1)
    assert calls == [(1,)]


def test_large_results_are_bounded_by_size(monkeypatch):
    monkeypatch.setattr(caching, "MAX_BYTES", 30_000)
    function, calls = counting(lambda number: np.zeros(1_000))
    for number in (1, 2, 3, 4, 4, 3, 2, 1):
        function(number)
    assert [number for (number,) in calls] == [1, 2, 3, 4, 1]


@pytest.mark.parametrize(("error", "expected_calls"), [(DataError("Bad."), 1), (Cancelled(), 2)])
def test_a_refusal_is_remembered_but_a_cancellation_is_not(error, expected_calls):
    def fail():
        raise error

    function, calls = counting(fail)
    for _ in range(2):
        with pytest.raises(type(error)):
            function()
    assert len(calls) == expected_calls
