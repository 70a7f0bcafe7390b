import numpy as np
import pytest
from statsmodels.datasets import nile

from lagscope.errors import Cancelled
from lagscope.monitor import Monitor
from lagscope.regressors.outliers import find_outliers
from lagscope.regressors.plan import Column
from tests.regressors.builders import ar1, design, fitted, reading

NILE = reading(nile.load_pandas().data["volume"], "1871-01-01", "YS")


def kinds(fit, **options):
    return [(outlier.position, outlier.term.shock) for outlier in find_outliers(fit, **options)]


def disturbed(n):
    y = 50 + ar1(n)
    y[n // 4] += 12
    y[n // 2 :] += 8
    y[3 * n // 4 :] += 14 * 0.7 ** np.arange(n - 3 * n // 4)
    return y, [(n // 4, "pulse"), (n // 2, "step"), (3 * n // 4, "decay")]


@pytest.mark.parametrize("order", [(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 1, 1), (1, 1, 1)])
def test_the_nile_shifts_in_1899(order):
    (shift,) = find_outliers(fitted(design(NILE), order))
    assert (shift.term.date, shift.description) == ("1899-01-01", "level shift")
    assert kinds(fitted(design(NILE, shift.term), order)) == []


def test_sizes_are_estimated_jointly_as_in_r():
    # arima(Nile, c(0,0,0), xreg=cbind(time(Nile) >= 1899, time(Nile) == 1913))
    sizes = [outlier.size for outlier in find_outliers(fitted(design(NILE), (0, 0, 0)), critical=3.0)]
    assert sizes == pytest.approx([-242.2288732, -399.5211268], rel=1e-5)


@pytest.mark.parametrize("n", [120, 20_000])
@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_each_kind_is_found_and_told_apart(n, scale):
    y, expected = disturbed(n)
    assert kinds(fitted(design(reading(scale * y)))) == expected


def test_gaps_seasons_and_regressors_do_not_hide_them():
    y, expected = disturbed(400)
    x = ar1(400, 5)
    y += 20 * x + np.resize([9, 0, -9, 30, 5, 1, 2], 400)
    y[[0, 1, 40, 41, 42, 250]] = np.nan
    assert kinds(fitted(design(reading(y, x=x), Column("x")), (1, 0, 0), (0, 1, 1, 7))) == expected


def test_clean_series_seldom_raise_an_alarm():
    assert sum(bool(kinds(fitted(design(reading(ar1(144, seed)))))) for seed in range(60)) <= 9


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (np.ones(30), []),
        ([1, 5, 2, 90, 3], []),
        (np.eye(40)[17], [(17, "pulse")]),
        (np.append(ar1(60, phi=0), 30), [(60, "pulse")]),
        (np.append(30, ar1(60, phi=0)), [(0, "pulse")]),
    ],
)
def test_awkward_series(values, expected):
    assert kinds(fitted(design(reading(values, freq=None)), (0, 0, 0))) == expected


def test_the_search_can_be_cancelled():
    monitor = Monitor()
    monitor.cancel()
    with pytest.raises(Cancelled):
        find_outliers(fitted(design(NILE)), monitor=monitor)
