"""Fits that start from the stand-in, against the exact likelihood descended from every start."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from lagscope import fit
from lagscope.model.estimation import approximate, solve
from lagscope.model.problem import Problem
from lagscope.model.spec import Spec
from lagscope.model.stand_in import stand_in_for
from lagscope.monitor import Monitor
from lagscope.reading.in_memory import as_series
from tests.model.seasonal import hourly_load

N, M = 1_500, 12
ORDERS = (2, 0, 1), (0, 1, 1, M)


def simulated(kind):
    rng = np.random.default_rng(len(kind))
    ma, ar = np.r_[1, np.zeros(M - 1), -0.7], np.convolve([1, -1.1, 0.4], np.r_[1, np.zeros(M - 1), -1])
    y, exog = lfilter(ma, ar, rng.standard_normal(N)), None
    if kind == "scattered gaps":
        y[rng.random(N) < 0.2] = np.nan
    elif kind == "a hole":
        y[600:900] = np.nan
    elif kind == "regressors":
        exog = pd.DataFrame(rng.standard_normal((N, 20))).add_prefix("x")
        y += exog.sum(axis=1).to_numpy()
    return y, exog


def from_every_start(monkeypatch, *arguments, **options):
    with monkeypatch.context() as patch:
        patch.setattr("lagscope.model.estimation.SCREENING_COST", np.inf)
        return fit(*arguments, **options)


@pytest.mark.parametrize("kind", ["whole", "scattered gaps", "a hole", "regressors"])
def test_reaches_the_same_optimum(kind, monkeypatch):
    y, exog = simulated(kind)
    expected = from_every_start(monkeypatch, y, *ORDERS, exog=exog)

    assert fit(y, *ORDERS, exog=exog).loglik == pytest.approx(expected.loglik, abs=0.01)


@pytest.mark.parametrize("kind", ["whole", "scattered gaps", "a hole", "regressors"])
def test_ranks_orders_as_the_exact_likelihood_does(kind):
    y, exog = simulated(kind)
    orders = [(1, 0, 1), (2, 0, 0), (2, 0, 1), (0, 2, 1), (4, 0, 2)]
    specs = [Spec.of((p, 0, q), (0, 1, Q, M)) for p, q, Q in orders]
    problem = Problem.of(as_series(y), specs[0], exog)
    stand_in = stand_in_for(problem, specs[0], (M,), Monitor())
    rough = [approximate(problem, spec, stand_in, Monitor()) for spec in specs]
    exact = [solve(problem, spec) for spec in specs]

    assert np.argsort([each.bic for each in rough])[:2].tolist() == [2, 4]
    assert np.argsort([each.bic for each in exact])[:2].tolist() == [2, 4]
    assert rough[2].loglik == pytest.approx(exact[2].loglik, abs=3)
    assert rough[2].arma.ar == pytest.approx(exact[2].arma.ar, abs=0.03)


def test_a_fixed_week_with_roots_near_one_still_has_a_stand_in(monkeypatch):
    y, orders = hourly_load(12), ((1, 1, 0), [(0, 1, 1, 24), (1, 0, 1, 168)])
    spec = Spec.of(*orders)

    assert stand_in_for(Problem.of(as_series(y), spec), spec, spec.periods, Monitor())
    assert fit(y, *orders).loglik > from_every_start(monkeypatch, y, *orders).loglik - 0.1


def test_latest_values_unlike_the_rest_do_not_decide_the_optimum(monkeypatch):
    y = 50 + lfilter([1, 0.5], [1, -0.6], np.random.default_rng(0).standard_normal(7_000))
    y[3_500:] = 50.5
    orders = (1, 0, 1), (1, 0, 1, 4)

    assert fit(y, *orders).loglik > from_every_start(monkeypatch, y, *orders).loglik - 0.01
