"""How sure an order is: series drawn from the fitted model, each identified again."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import pandas as pd
lazy from scipy.signal import lfilter

from lagscope.arrays import Array
from lagscope.errors import ModelError
from lagscope.model.arma import difference_polynomial
from lagscope.model.autocorrelation import autocorrelation
from lagscope.model.diagnostics import Diagnosis
from lagscope.model.fit import Fit
from lagscope.model.spec import Spec
from lagscope.monitor import Monitor
from lagscope.selection.criteria import CRITERIA, SearchOptions
from lagscope.selection.family import Family, is_large
from lagscope.selection.parallel import ALL_CORES, run_each
from lagscope.selection.search import rank
from lagscope.series.transforms import IDENTITY, differenced

SEARCHES, SEARCHES_IF_LARGE, CORRELOGRAMS = 50, 20, 400
# Steps before a sample starts, for each lag of the AR side.
RUN_IN = 200
SURE, LIKELY = 0.8, 0.5


@dataclass(frozen=True, eq=False)
class Sureness:
    """`wins` counts the samples that each order won, most first, whatever the constant.

    `acf` has, from lag 1, the columns sample and model, and lower and upper for 95% of the simulations.
    """

    own: Spec
    wins: tuple[tuple[Spec, int], ...]
    acf: pd.DataFrame
    criterion: str

    @property
    def samples(self) -> int:
        return sum(wins for _, wins in self.wins)

    @property
    def own_wins(self) -> int:
        return dict(self.wins).get(self.own, 0)

    @property
    def outside(self) -> int:
        return int((~self.acf["sample"].between(self.acf["lower"], self.acf["upper"])).sum())

    @property
    def verdict(self) -> str:
        share = self.own_wins / self.samples
        if share >= SURE:
            return "A series of this length shows this order clearly."
        if share >= LIKELY:
            return "A series of this length shows this order more often than not."
        return "A series of this length cannot tell this order from its rivals."

    @property
    def evidence(self) -> str:
        return (
            f"Of {self.samples} series drawn from this model, {self.criterion} found its order in "
            f"{self.own_wins}."
        )


def sureness(fit: Fit, search: SearchOptions, *, monitor: Monitor | None = None) -> Sureness:
    """Each sample has the series' length, gaps and regressors. The transform and differences are held."""
    diagnosis, spec, watch, done = Diagnosis(fit), fit.spec, monitor or Monitor(), count(1)
    if not diagnosis.testable:
        raise ModelError("The model leaves no errors, or too few, to draw new series from.")
    regression = spec.transform.apply(fit.series.values) - fit.errors.to_numpy()
    base, lags = replace(spec.without_arma(), transform=IDENTITY), diagnosis.shown_lags
    searches = SEARCHES_IF_LARGE if is_large(fit.series, spec.longest_period) else SEARCHES

    def winner(seed: int) -> Spec:
        data = pd.Series(regression + simulated_errors(fit, seed), fit.series.data.index)
        family = Family(replace(fit.series, data=data), base, fit.exog, watch)
        best = rank(family, False, 1, watch.for_step()).by(search.criterion).best
        watch.report(next(done), searches)
        return replace(best.spec, constant=False, transform=spec.transform)

    def acf_of(errors: Array) -> Array:
        watch.check()
        return autocorrelation(differenced(errors, spec.differences), lags).pairwise[1:]

    wins = Counter(run_each(winner, range(searches), ALL_CORES))
    simulated = [acf_of(simulated_errors(fit, seed)) for seed in range(CORRELOGRAMS)]
    lower, upper = np.quantile(simulated, [0.025, 0.975], axis=0)
    columns = {"sample": acf_of(fit.errors.to_numpy()), "model": diagnosis.model_acf[1:]}
    acf = pd.DataFrame(columns | {"lower": lower, "upper": upper}, range(1, lags + 1))
    return Sureness(replace(spec, constant=False), tuple(wins.most_common()), acf, CRITERIA[search.criterion])


def simulated_errors(fit: Fit, seed: int) -> Array:
    """What `fit.errors` could have been, with normal shocks and the same gaps."""
    ar, ma, n = fit.arma.ar_polynomial, fit.arma.ma_polynomial, len(fit.series)
    shocks = np.random.default_rng(seed).normal(0, fit.sigma2**0.5, RUN_IN * (len(ar) - 1) + len(ma) + n)
    values = lfilter([1.0], difference_polynomial(fit.spec.differences), lfilter(ma, ar, shocks)[-n:])
    return np.where(np.isnan(fit.series.values), np.nan, values)
