"""A diagnosis as traffic lights, each with a sentence."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from lagscope.hypothesis import SIGNIFICANCE, HypothesisTest
from lagscope.model.diagnostics import SMALL_CORRELATION, Diagnosis

Light = Literal["pass", "caution", "fail"]
_MOST_NAMED = 5


@dataclass(frozen=True)
class Check:
    """A sentence can hold a regressor's name, so treat it as a user's text."""

    name: str
    light: Light
    sentence: str


def checks(diagnosis: Diagnosis, coefficients: pd.DataFrame | None = None) -> list[Check]:
    """Correlation and convergence can fail a model. The others bear on its intervals or its size.

    `coefficients` are the fit's as the reader sees them.
    """
    found = [correlation_check(diagnosis)]
    if diagnosis.testable:
        found += [_normality(diagnosis), _variance(diagnosis)]
    if not diagnosis.fit.is_exact:
        table = diagnosis.fit.coefficients if coefficients is None else coefficients
        found += [roots_check(diagnosis), _terms(table), _convergence(diagnosis)]
    return found


def correlation_check(diagnosis: Diagnosis) -> Check:
    name, result = "Correlation", diagnosis.ljung_box
    if diagnosis.fit.is_exact:
        return Check(name, "caution", "The model fits without error, so there are no residuals to test.")
    if diagnosis.has_constant_error:
        return Check(name, "fail", "The model misses by the same amount at every step.")
    if result.test is None:
        return Check(name, "caution", "There are too few residuals to test them.")
    evidence = f"({_evidence(result.test)}, {result.test.lags} lags)"
    if result.verdict == "weekly pattern":
        weekly = f"{diagnosis.weekly_correlation:.2f} at lag {diagnosis.week:,}"
        return Check(name, "fail", f"A weekly pattern is left in the residuals (correlation {weekly}).")
    if not result.passes:
        return Check(name, "fail", f"Correlation is left in the residuals {evidence}.")
    if result.test.rejects:
        return Check(
            name, "caution", f"Only small correlations, below {SMALL_CORRELATION}, are left {evidence}."
        )
    return Check(name, "pass", f"The residuals look like white noise {evidence}.")


def _evidence(test: HypothesisTest) -> str:
    return f"{test.name} p {'' if test.p_text[0] in '<>' else '= '}{test.p_text}"


def _normality(diagnosis: Diagnosis) -> Check:
    evidence = _evidence(diagnosis.normality)
    if spike := diagnosis.spike:
        when, size = diagnosis.fit.series.label(spike.date), f"{abs(spike.size):.1f} standard deviations"
        sentence = f"The error at {when} is {size}, too large for normal errors ({evidence})."
        return Check("Normality", "caution", f"{sentence} The intervals are approximate.")
    if diagnosis.normality.rejects:
        return Check("Normality", "caution", f"Not normal ({evidence}), so the intervals are approximate.")
    return Check("Normality", "pass", f"Close to normal ({evidence}).")


def _variance(diagnosis: Diagnosis) -> Check:
    name, spread = "Variance", diagnosis.spread
    if spread is None:
        return Check(
            name, "caution", "The first or last third has no error at all, so the spread is not steady."
        )
    if spread.shifts:
        return Check(
            name,
            "caution",
            f"The last third's spread is {spread.ratio:.2g} times the first's ({_evidence(spread.test)}), "
            f"so the intervals are too {'narrow' if spread.ratio > 1 else 'wide'}.",
        )
    evidence = _evidence(diagnosis.clustering)
    if diagnosis.clustering.rejects:
        return Check(
            name, "caution", f"Large errors come in clusters ({evidence}); the intervals ignore that."
        )
    return Check(
        name, "pass", f"The last third's spread is {spread.ratio:.2g} times the first's; no clusters."
    )


def roots_check(diagnosis: Diagnosis) -> Check:
    edge = diagnosis.boundary
    if edge is None:
        return Check("Roots", "pass", "No root is on the unit circle, and none cancel.")
    regressors = ", with seasonal regressors" if edge.needs_regressors else ""
    return Check("Roots", "caution", f"{edge.reason} Simpler: {edge.simpler.label}{regressors}.")


def _terms(coefficients: pd.DataFrame) -> Check:
    name, p_values = "Terms", coefficients["p_value"].sort_values(ascending=False)
    weak = list(p_values.index[p_values >= SIGNIFICANCE])
    if coefficients["std_error"].isna().any():
        return Check(
            name, "caution", "Some standard errors do not exist: the data cannot pin those terms down."
        )
    if not weak:
        return Check(name, "pass", "No coefficient is within chance of zero.")
    more = f" and {len(weak) - _MOST_NAMED} more" if len(weak) > _MOST_NAMED else ""
    return Check(name, "caution", f"Could be zero: {', '.join(weak[:_MOST_NAMED])}{more}.")


def _convergence(diagnosis: Diagnosis) -> Check:
    if diagnosis.fit.converged:
        return Check("Convergence", "pass", "The optimiser settled on a maximum.")
    return Check("Convergence", "fail", "The optimiser did not settle. Lower the orders.")
