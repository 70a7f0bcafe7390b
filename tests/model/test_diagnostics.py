import numpy as np
import pytest
from statsmodels.stats.diagnostic import acorr_ljungbox

from lagscope import fit
from lagscope.model.checks import checks
from lagscope.model.diagnostics import Diagnosis, ljung_box
from tests.model.samples import AIRLINE, arma, textbook_fit


def lights(model):
    return {check.name: check.light for check in checks(Diagnosis(model))}


# R 4.2.2: Box.test(residuals(fit)[-(1:(d + D*m))], lags, "Ljung", fitdf = 2)
@pytest.mark.parametrize(
    ("name", "lags", "statistic", "p_value"),
    [("log AirPassengers", 24, 23.915, 0.3517), ("lh", 10, 8.429, 0.3927), ("WWWusage", 10, 7.745, 0.4587)],
)
def test_ljung_box_matches_r(name, lags, statistic, p_value):
    result = ljung_box(textbook_fit(name))
    assert (result.test.lags, result.degrees_of_freedom, result.verdict) == (lags, lags - 2, "white noise")
    assert (result.test.statistic, result.test.p_value) == pytest.approx((statistic, p_value), rel=1e-3)


def test_ljung_box_over_lags_matches_statsmodels():
    model = textbook_fit("log AirPassengers")
    path = Diagnosis(model).ljung_box_path
    expected = acorr_ljungbox(model.residuals, list(path.index), model_df=2)
    assert path.index[0] == 3
    np.testing.assert_allclose(path, expected["lb_pvalue"])


def test_the_first_residuals_enter_no_test():
    # R's jarque.bera.test and pacf on residuals 14 to 144.
    diagnosis = Diagnosis(textbook_fit("log AirPassengers"))
    assert len(diagnosis.observed) == 131
    assert diagnosis.normality.statistic == pytest.approx(1.898, abs=0.002)
    assert diagnosis.pacf[1:4] == pytest.approx([0.0172, 0.0249, -0.1277], abs=1e-4)
    assert diagnosis.spike is None


def test_lags_are_raised_to_leave_degrees_of_freedom():
    result = ljung_box(fit(arma(50), (6, 0, 6)))
    assert (result.test.lags, result.degrees_of_freedom) == (15, 3)


def test_ljung_box_keeps_its_size_with_half_the_series_missing():
    rejections = 0
    for seed in range(300):
        y = np.where(np.random.default_rng(seed + 1000).random(200) < 0.5, np.nan, arma(200, seed=seed))
        rejections += ljung_box(fit(y, (0, 0, 0))).test.rejects
    assert 6 <= rejections <= 27


def test_correlation_is_told_from_small_correlation():
    assert not ljung_box(fit(arma(300, ar=[0.6]), (0, 0, 0))).passes
    long = ljung_box(fit(arma(50_000, ar=[0.05]), (0, 0, 0)))
    assert (long.test.rejects, long.passes, long.verdict) == (True, True, "small correlations")


def test_each_light_answers_to_its_own_fault():
    clean = arma(400, ar=[0.6], seed=1) + 10
    assert set(lights(fit(clean, (1, 0, 0))).values()) == {"pass"}
    assert lights(fit(clean, (0, 0, 0)))["Correlation"] == "fail"
    assert lights(fit(clean, (4, 0, 0)))["Terms"] == "caution"
    assert lights(fit(np.exp(arma(400)), (0, 0, 0)))["Normality"] == "caution"
    assert lights(fit(arma(400) * np.linspace(1, 4, 400), (0, 0, 0)))["Variance"] == "caution"
    assert lights(fit(arma(400), (0, 1, 1)))["Roots"] == "caution"


def test_a_spike_is_named_by_its_date():
    y = arma(200)
    y[77] -= 9
    spike = Diagnosis(fit(y, (0, 0, 0))).spike
    assert spike.date == 77
    assert spike.size < -6


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_units_change_no_light(scale):
    plain, scaled = (Diagnosis(fit(AIRLINE * k, (0, 1, 1), (0, 1, 1, 12))) for k in (1, scale))
    assert checks(scaled) == checks(plain)


@pytest.mark.parametrize(
    ("y", "order", "verdict"),
    [
        (np.full(40, 3.0), (1, 0, 0), "exact fit"),
        (np.arange(40.0), (0, 2, 1), "exact fit"),
        (np.arange(40.0) ** 2 / 7, (0, 2, 0), "constant error"),
        (np.array([1.0, 3, 2, 5, 4]), (0, 0, 0), "too few to test"),
        (np.eye(1, 60, 30)[0], (0, 0, 0), "white noise"),
        (np.where(np.arange(80) % 2, np.nan, arma(80, ar=[0.8], seed=1)), (0, 0, 0), "correlated"),
    ],
)
def test_awkward_series_get_a_verdict(y, order, verdict):
    diagnosis = Diagnosis(fit(y, order))
    assert diagnosis.ljung_box.verdict == verdict
    assert np.isfinite(diagnosis.acf).all()
    assert not any("nan" in check.sentence for check in checks(diagnosis))
