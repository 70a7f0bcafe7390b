import numpy as np
import pytest
from numpy.testing import assert_allclose
from statsmodels.tsa import stattools

from lagscope import LagscopeError
from lagscope.identify.correlogram import correlogram

LAGS = [1, 2, 3, 12]


def test_the_airline_correlogram_matches_r(airline_changes):
    found = correlogram(airline_changes)
    # R 4.2: acf and pacf of diff(diff(log(AirPassengers), 12)).
    assert_allclose(found.acf[LAGS], [-0.3411238, 0.1050467, -0.2021387, -0.3866129], atol=1e-6)
    assert_allclose(found.pacf[LAGS], [-0.3411238, -0.0128093, -0.1926624, -0.3386948], atol=1e-6)
    assert list(np.flatnonzero(np.abs(found.acf) > found.acf_band)) == [0, 1, 3, 12]


def test_gaps_keep_their_place_as_in_r(airline_changes):
    airline_changes[[4, 5, 19, 46, 89, 90, 91, 119]] = np.nan
    found = correlogram(airline_changes)
    # R 4.2, with na.action = na.pass.
    assert_allclose(found.acf[LAGS], [-0.3710521, 0.1051224, -0.2032333, -0.3790443], atol=1e-6)
    assert_allclose(found.pacf[LAGS], [-0.3710521, -0.0377554, -0.2052791, -0.3287494], atol=1e-6)


@pytest.mark.parametrize("level", [80, 95, 99])
def test_the_cone_is_bartletts_centred_on_zero_and_the_pacf_band_is_flat(passengers, level):
    found, alpha = correlogram(passengers.values, 40, level), 1 - level / 100
    expected = stattools.acf(passengers.values, nlags=40, alpha=alpha, result_object=True)
    assert_allclose(found.acf_band[1:], (expected.confint[:, 1] - expected.acf)[1:])
    assert_allclose(found.pacf_band, found.acf_band[1])
    assert_allclose(correlogram(passengers.values, 40, level, flat=True).acf_band, found.pacf_band)


def test_the_pacf_is_durbin_levinson_and_stops_below_half_the_length(passengers):
    found = correlogram(passengers.values, 500)
    assert found.lags == 71
    assert_allclose(found.pacf, stattools.pacf(passengers.values, 71, method="ywm"), atol=1e-9)
    assert np.abs(found.pacf).max() <= 1


def test_half_the_values_missing_does_not_shrink_the_bars_and_widens_the_band():
    random = np.random.default_rng(0)
    values = np.convolve(random.normal(size=8001), [1, 1], "valid")
    values[random.random(8000) < 0.5] = np.nan
    found = correlogram(values)
    assert found.acf[1] == pytest.approx(0.5, abs=0.05)
    assert found.pacf_band[1] == pytest.approx(1.96 / np.sqrt(2000), rel=0.05)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([3.0] * 30,), "do not vary"),
        (([1.0, 2.0, np.nan],), "needs 4 observations"),
        (([1, 2, np.inf, 3, 5],), "finite"),
        ((range(30), 0), "1 or more"),
        ((range(30), 5, 100), "level 100 is not valid"),
    ],
)
def test_bad_input_gets_a_sentence(arguments, words):
    with pytest.raises(LagscopeError, match=words):
        correlogram(*arguments)
