"""A season that hardly changes puts the optimum on a ridge towards Φ = 1 and Θ = −1."""

import numpy as np
import pytest
from scipy.optimize import minimize
from statsmodels.tsa.statespace.sarimax import SARIMAX

from lagscope import fit
from lagscope.model.ridges import follow_ridges, straighten


def test_the_cross_products_are_those_of_the_step_s_own_coordinates(rng):
    """Against the Jacobian of the step, by central differences."""
    base, state, ridges = 2, np.array([0.3, 3.0, -0.9, 2.5, -0.7, 0.1]), np.array([0, 1, 0, 1, 0, 0])
    k = len(state)

    def moved(step):
        follow_ridges(trial := state + step, state, step, ridges, k)
        return trial

    jacobian = np.column_stack([(moved(step) - moved(-step)) / 2e-6 for step in 1e-6 * np.eye(k)])
    columns = rng.normal(size=(40, base + 1 + k))
    straighten(gram := np.triu(columns.T @ columns), base, state, ridges, k)
    columns[:, base + 1 :] @= jacobian
    np.testing.assert_allclose(gram[base:, base:], np.triu(columns.T @ columns)[base:, base:], atol=1e-6)


@pytest.mark.parametrize("drift", [0.0, 0.03])
def test_no_search_of_statsmodels_likelihood_gets_higher(drift, rng):
    season = 3 * rng.normal(size=7) + drift * rng.normal(size=(300, 7)).cumsum(axis=0)
    y = season.ravel() + rng.normal(size=season.size)
    ours = fit(y, (0, 0, 0), (1, 0, 1, 7), constant=False)
    theirs = SARIMAX(y, order=(0, 0, 0), seasonal_order=(1, 0, 1, 7), concentrate_scale=True)

    def loss(point):
        return -theirs.loglike([1 - 10 ** point[0], 10 ** point[1] - 1])

    best = minimize(loss, [-4, -1.5], method="Nelder-Mead", bounds=[(-6, -1), (-4, -0.3)], tol=0.01)
    assert ours.loglik == pytest.approx(-best.fun, abs=0.05)
