"""What the tabs that follow a drag show of a fit. Nothing here needs a running page."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from components.model import readouts
from lagscope.caching import cached
from lagscope.errors import LagscopeError
from lagscope.figures import diagnostics as figures
from lagscope.figures.base import Figure
from lagscope.figures.model import overview_figure, recent_rows
from lagscope.forecasting.outlook import ForecastOptions, Outlook, future_of
from lagscope.forecasting.single import Single
from lagscope.identify.correlogram import correlogram
from lagscope.model.checks import checks, correlation_check, roots_check
from lagscope.model.diagnostics import Diagnosis
from lagscope.model.fit import Fit
from lagscope.model.roots import inverse_roots
from lagscope.monitor import Monitor
from lagscope.needs.finding import Finding
from lagscope.regressors.design import Design
from lagscope.regressors.transfer import coefficients

# Each such tab's chart and the words beside it, by their keys.
CHARTS = {
    "Fit": "model_fit",
    "Theory": "model_theory",
    "Diagnostics": "model_residuals",
    "Roots": "model_roots",
}
WORDS = {"Fit": "model_terms", "Diagnostics": "model_checks", "Roots": "model_roots_check"}


@dataclass(frozen=True)
class Scene:
    """A fit with what is shown around it. Unless `is_whole`, a long series shows its end."""

    diagnosis: Diagnosis
    design: Design
    findings: Sequence[Finding]
    options: ForecastOptions
    is_whole: bool

    @property
    def rows(self) -> int | None:
        return None if self.is_whole else recent_rows(self.diagnosis)

    def figure(self, view: str) -> Figure | None:
        diagnosis = self.diagnosis
        if view == "Fit":
            forecast, _ = preview(diagnosis.fit, self.design, self.options)
            return overview_figure(diagnosis, forecast, self.rows, self.findings)
        if view == "Theory":
            sample = correlogram(diagnosis.differenced_errors, diagnosis.shown_lags)
            return figures.theory_figure(diagnosis, sample)
        if view == "Diagnostics":
            return figures.residual_figure(diagnosis) if diagnosis.testable else None
        return figures.roots_figure(inverse_roots(diagnosis.fit)) if view == "Roots" else None

    def words(self, view: str) -> str:
        diagnosis = self.diagnosis
        if view == "Fit":
            _, note = preview(diagnosis.fit, self.design, self.options)
            return readouts.terms(diagnosis.fit, self.design, self.findings, note)
        if view == "Diagnostics":
            # The first is the page's headline.
            return readouts.checks(checks(diagnosis, coefficients(diagnosis.fit, self.design))[1:])
        check = roots_check(diagnosis)
        return readouts.lit(check.light, check.sentence)


def headline(diagnosis: Diagnosis) -> str:
    check = correlation_check(diagnosis)
    return readouts.lit(check.light, check.sentence)


@cached
def diagnosis_of(fit: Fit) -> Diagnosis:
    return Diagnosis(fit)


@cached
def prepared(fit: Fit, *, monitor: Monitor) -> Diagnosis:
    """With the slow parts computed, where that can be interrupted."""
    fit.prepare_standard_errors(monitor)
    diagnosis = diagnosis_of(fit)
    _ = diagnosis.ljung_box
    return diagnosis


@cached
def preview(fit: Fit, design: Design, options: ForecastOptions) -> tuple[pd.DataFrame | None, str]:
    """The forecast, or a sentence on why there is none."""
    try:
        return Outlook.of(Single(fit), future_of(design, options.horizon), options).band(95), ""
    except LagscopeError as error:
        return None, f"No forecast preview. {error}"
