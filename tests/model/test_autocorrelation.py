import numpy as np
import pytest
from statsmodels.tsa.arima_process import arma_acf

from lagscope.model.autocorrelation import arma_autocorrelation


@pytest.mark.parametrize(
    ("ar", "ma"),
    [
        ([1], [1]),
        ([1, -0.7], [1]),
        ([1], [1, 0.4, -0.3]),
        ([1, -1.2, 0.5], [1, 0.6]),
        (np.convolve([1, -0.5], [1, *[0] * 11, -0.98]), np.convolve([1, 0.3], [1, *[0] * 11, -0.6])),
    ],
)
@pytest.mark.parametrize("lags", [3, 40])
def test_theoretical_acf_matches_statsmodels(ar, ma, lags):
    ar, ma = np.array(ar, float), np.array(ma, float)
    np.testing.assert_allclose(arma_autocorrelation(ar, ma, lags), arma_acf(ar, ma, lags + 1), atol=1e-9)
