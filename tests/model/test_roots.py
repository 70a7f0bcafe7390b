import numpy as np
import pytest

from lagscope import fit
from lagscope.model.roots import boundary, inverse_roots
from tests.model.samples import TEXTBOOK, arma, textbook_fit


@pytest.mark.parametrize("name", TEXTBOOK)
def test_textbook_fits_are_not_on_the_boundary(name):
    assert boundary(textbook_fit(name)) is None


def test_inverse_roots_solve_r_s_polynomial():
    ar = TEXTBOOK["LakeHuron on time"]["coefficients"]
    first, second = (root.value for root in inverse_roots(textbook_fit("LakeHuron on time")))
    assert (first + second, -first * second) == pytest.approx((ar["ar1"], ar["ar2"]), abs=1e-3)


def test_an_ma_root_at_one_names_the_model_with_one_difference_less():
    edge = boundary(fit(arma(200) + 5, (0, 1, 1)))
    assert (edge.summary, edge.simpler.label) == ("MA root at one", "ARIMA(0,0,0) with mean")


def test_an_ar_root_at_one_names_the_differenced_model():
    edge = boundary(fit(np.cumsum(arma(300) + 0.5), (1, 0, 0)))
    assert (edge.summary, edge.simpler.order) == ("AR root at one", (0, 1, 0))


def test_a_fixed_season_calls_for_regressors():
    y = np.tile([5.0, -3, 0, 8], 20) + arma(80, seed=2)
    edge = boundary(fit(y, (0, 0, 0), (0, 1, 1, 4)))
    assert edge.needs_regressors
    assert not edge.simpler.is_seasonal


def test_a_cancelling_pair_is_marked_and_removed():
    model = fit(arma(300, ar=[0.7], ma=[-0.66], seed=2), (1, 0, 1))
    assert [root.cancels for root in inverse_roots(model)] == [True, True]
    assert boundary(model).simpler.order == (0, 0, 0)


def test_a_long_series_can_tell_close_roots_apart():
    assert boundary(fit(arma(30_000, ar=[0.995], ma=[-0.92]), (1, 0, 1))) is None


def test_a_lone_far_lag_is_judged_by_its_coefficient():
    model = fit(arma(300, ar=[0] * 11 + [0.93]), ([12], 0, 0))
    assert min(abs(root.value) for root in inverse_roots(model)) > 0.99
    assert boundary(model) is None
