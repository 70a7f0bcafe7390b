"""What the search ranks models by."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log
from typing import Literal

import numpy as np

from lagscope.model.fit import Fit

Criterion = Literal["bic", "aicc"]
CRITERIA: dict[Criterion, str] = {"bic": "BIC", "aicc": "AICc"}
# Within the first two models tie; beyond the second one has next to no support (Burnham and Anderson 2002).
TIE, NO_SUPPORT = 2.0, 10.0
VALUES_PER_TERM = 6
# With so many values a real drift often fails BIC's test, and leaving it out costs more than keeping it.
TOO_FEW_TO_DROP_DRIFT = range(11, 48)


@dataclass(frozen=True)
class SearchOptions:
    """BIC is the default because it finds a true order more often. `exhaustive` screens every order."""

    criterion: Criterion = "bic"
    exhaustive: bool = False


def score(fit: Fit, criterion: Criterion) -> float:
    return inf if ineligible(fit, criterion) else float(getattr(fit, criterion))


def ineligible(fit: Fit, criterion: Criterion) -> str:
    """Why the criterion may not choose this fit, or empty.

    AICc may drop the mean, as in R. BIC may not, so that its choice cannot depend on where zero lies.
    BIC has no correction for very short series either, so there it is kept to few terms.
    """
    if criterion == "aicc":
        return ""
    if fit.spec.arma_count * VALUES_PER_TERM > fit.nobs:
        return "too many terms for so few values"
    if not fit.spec.constant and (not fit.spec.lost or keeps_drift(fit)):
        return f"it has no {fit.spec.constant_name}"
    return ""


def keeps_drift(fit: Fit) -> bool:
    """Whether BIC is kept from dropping it. A regressor may be the trend itself."""
    is_short = fit.nobs in TOO_FEW_TO_DROP_DRIFT
    return is_short and fit.spec.differences == (1,) and fit.exog is None and not fit.is_exact


def bic_on_same_dates(fits: Sequence[Fit]) -> list[float]:
    """From the one-step predictions of the dates that all of them predict, in the series' own units.

    Unlike `Fit.bic`, it can be compared across transforms and differences. No fit may be exact.
    """
    shared = min(len(fit.log_densities) for fit in fits)
    table = np.array([fit.log_densities[-shared:] for fit in fits])
    table = table[:, np.isfinite(table).all(axis=0)]
    price = log(max(table.shape[1], 1))
    return [price * fit.parameter_count - 2 * float(row.sum()) for fit, row in zip(fits, table, strict=True)]
