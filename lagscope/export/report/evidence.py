"""The report's sections from the data to the model's diagnostics."""

from collections.abc import Iterator

from lagscope.errors import DataError
from lagscope.export.report.document import Block, Table, Text
from lagscope.figures.correlogram import correlogram_figure
from lagscope.figures.data import reading_figure
from lagscope.figures.diagnostics import residual_figure
from lagscope.figures.model import overview_figure
from lagscope.figures.series import name_of
from lagscope.figures.stationarity import before_after_figure
from lagscope.formatting import estimate, number, number_format
from lagscope.identify.steadiness import rolling_window, steadiness
from lagscope.identify.verdicts import finding, steps_taken
from lagscope.model.checks import checks, correlation_check
from lagscope.model.diagnostics import Diagnosis
from lagscope.model.equation import backshift, regressor_symbols
from lagscope.monitor import Monitor
from lagscope.project.analysis import Analysis
from lagscope.reading.examples import example_of
from lagscope.regressors.checks import check_giveaway
from lagscope.regressors.effects import effects, in_percent
from lagscope.regressors.transfer import coefficients
from lagscope.selection.reasons import disagreement
from lagscope.wording import counted

_CRITERION = ",.2f"


def residual_verdict(analysis: Analysis, monitor: Monitor) -> Iterator[Block]:
    fit = analysis.fit(monitor)
    if analysis.method != "model":
        yield Text(f"The sections on model and diagnostics describe {fit.spec.label}.")
    yield correlation_check(Diagnosis(fit))


def data(analysis: Analysis) -> Iterator[Block]:
    reading = analysis.reading()
    series, dates = reading.series, reading.series.data.index
    span = f", {series.frequency}, from {series.label(dates[0])} to {series.label(dates[-1])}."
    yield Text(span, counted(int(series.data.count()), "value"))
    yield reading_figure(reading)
    yield from (Text(note, style="note") for note in (*series.notes, *analysis.design().notes))
    if analysis.source and (example := example_of(analysis.source)):
        yield Text(example.credit, style="note")


def stationarity(analysis: Analysis) -> Iterator[Block]:
    suggestion = analysis.suggestion()
    identifier, base, series = suggestion.identifier, suggestion.base, suggestion.identifier.series
    now = steadiness(base.transform.apply(series.values), base, identifier.exog)
    if now is None:
        raise DataError(f"Too few values are left to test after differencing uses {base.lost:,}.")
    lead, rest = finding(suggestion.state, now.tests)
    yield Text(f" {rest}", lead)
    after, window = (
        f"After: {steps_taken(base, analysis.effect_names(analysis.full_plan()))}",
        rolling_window(len(series), base.longest_period),
    )
    yield before_after_figure(series.data, identifier.differenced(base), after, window)
    transform = suggestion.transform
    settings = [
        ["Transform", base.transform.label or "none", transform.value.label or "none", transform.reason]
    ]
    m, used = suggestion.m, ", ".join(map(str, base.periods or [1]))
    settings.append(["m", used, ", ".join(map(str, identifier.seasons)), m.reason])
    for place, D in enumerate(suggestion.each_D):
        settings.append([base.order_name("D", place), str(base.season(place).D), str(D.value), D.reason])
    settings.append(["d", str(base.d), str(suggestion.d.value), suggestion.d.reason])
    yield Table("Settings", ["Setting", "Used", "Suggested", "Why"], settings, [False] * 4)
    tests = filter(None, (now.tests.adf, now.tests.kpss))
    if rows := [[t.name, t.null, number(t.statistic, ".3f"), str(t.lags), t.p_text] for t in tests]:
        headings = ["Test", "Assumes that", "Statistic", "Lags", "p-value"]
        yield Table("Tests after those settings", headings, rows, [False, False, True, True, True])
    if rows and series.data.hasnans:
        yield Text("Gaps are bridged by straight lines for the tests alone.", style="note")


def correlograms(analysis: Analysis) -> Iterator[Block]:
    suggestion = analysis.suggestion()
    yield correlogram_figure(suggestion.correlogram, suggestion.base.periods)
    for title, _, signature in suggestion.signatures:
        if signature:
            yield Text(f" {signature.reading}", f"{title}: {signature.name}.")
    if why := disagreement(suggestion, suggestion.ranking()):
        yield Text(why)
    yield Text("Of the series after those settings. One bar in 20 leaves the cone by chance.", style="note")


def model(analysis: Analysis) -> Iterator[Block]:
    fit = analysis.fit()
    yield Text("", fit.spec.label)
    for need in analysis.admitted():
        yield Text(f" {need.sentence}", f"{need.name}.")
    yield Text(backshift(fit), style="equation")
    if symbols := regressor_symbols(fit):
        yield Text("; ".join(f"{symbol} is {name}" for symbol, name in symbols) + ".", style="note")
    yield overview_figure(Diagnosis(fit))
    rows = [
        [
            name,
            estimate(value, error),
            estimate(error),
            number(z, ".2f"),
            "< 0.001" if p < 0.001 else number(p, ".3f"),
        ]
        for name, value, error, z, p in coefficients(fit, analysis.design()).itertuples()
    ]
    if rows:
        headings = ["Term", "Estimate", "Standard error", "z", "p-value"]
        yield Table("Coefficients", headings, rows, [False, *[True] * 4])
    criteria = {"Log-likelihood": fit.loglik, "AIC": fit.aic, "AICc": fit.aicc, "BIC": fit.bic}
    figures = [f"{name} {number(value, _CRITERION)}" for name, value in criteria.items()]
    yield Text(" · ".join([*figures, f"σ {estimate(fit.sigma2**0.5)}", f"n {fit.nobs:,}"]), style="note")


def regressors(analysis: Analysis) -> Iterator[Block]:
    design = analysis.design()
    if design.matrix is None:
        return
    fit = analysis.fit()
    table, unit = effects(fit, design), "%" if in_percent(fit) else name_of(fit.series.data)
    figures = table[["effect", "lower", "upper"]].to_numpy()
    rows = [
        [str(name), per, *(number(each, number_format(row)) for each in row)]
        for name, per, row in zip(table.index, table["per"], figures, strict=True)
    ]
    headings = ["Regressor", "For", f"Effect ({unit})", "Lower 95%", "Upper 95%"]
    yield Table("Effects", headings, rows, [False, False, True, True, True])
    check_giveaway(design)


def diagnostics(analysis: Analysis) -> Iterator[Block]:
    diagnosis = Diagnosis(analysis.fit())
    yield from checks(diagnosis, coefficients(diagnosis.fit, analysis.design()))
    if diagnosis.testable:
        yield residual_figure(diagnosis)
