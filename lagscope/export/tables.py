"""An analysis as tables. Each names the model that it comes from."""

from contextlib import suppress

import numpy as np
import pandas as pd

from lagscope.errors import DataError, LagscopeError
from lagscope.export.spreadsheets import dated, to_excel
from lagscope.forecasting.outlook import LEVELS, Outlook
from lagscope.forecasting.scenarios import Comparison, compare
from lagscope.forecasting.scores import Backtest
from lagscope.forecasting.totals import Span, spans_for
from lagscope.model.fit import Fit
from lagscope.project.analysis import Analysis
from lagscope.regressors.design import Design
from lagscope.regressors.future import Future, MissingFuture
from lagscope.regressors.plan import Column
from lagscope.regressors.transfer import coefficients


def forecast_table(outlook: Outlook) -> pd.DataFrame:
    """Each scenario that can be forecast adds a last column, whose heading says what it changes."""
    table = dated(outlook.table).assign(model=outlook.label)
    if outlook.options.scenarios:
        with suppress(DataError):
            comparison = compare(outlook)
            for name in comparison.differences.columns:
                table[f"{name}: {comparison.changes[name]}"] = comparison.forecasts[name].to_numpy()
    return table


def totals_table(outlook: Outlook) -> pd.DataFrame:
    """Over the horizon, and over each span that the calendar has."""
    options = outlook.options
    names = _bounds(outlook) | {"forecast": "average" if options.average else "total"}
    names |= {"service": f"service_{options.service_level:g}"} if options.service_level else {}
    spans = {span: outlook.totals_over(span, options.average) for span in _spans(outlook)}
    table = pd.concat(spans, names=["span", "period"]).rename(columns=names)
    return table.reset_index().assign(model=outlook.name)


def scenario_table(comparison: Comparison) -> pd.DataFrame:
    """A row for each date of the plan and of each scenario."""
    planned = comparison.planned.table["forecast"]
    tables = {
        name: dated(each.table.assign(difference=each.table["forecast"] - planned)).assign(
            changes=comparison.changes[name], model=each.label
        )
        for name, each in comparison.outlooks.items()
    }
    return pd.concat(tables, names=["scenario"]).reset_index(level=0).reset_index(drop=True)


def scenario_totals_table(comparison: Comparison) -> pd.DataFrame:
    planned = comparison.planned
    names = {side: f"difference_{name}" for side, name in _bounds(planned).items()}
    names |= {"total": "average"} if planned.options.average else {}
    table = pd.concat({span: comparison.totals(span) for span in _spans(planned)}, names=["span"])
    table = table.rename(columns=names).reset_index()
    return table.assign(changes=table["scenario"].map(comparison.changes), model=planned.name)


def template_table(future: Future) -> pd.DataFrame:
    """The horizon's dates, to fill in and upload. It holds the values that are already there."""
    table = future.inputs[[term.name for term in future.design.plan.of_type(Column)]]
    return dated(table.tz_localize(None)) if future.periods.is_dated else table


def _spans(outlook: Outlook) -> list[Span]:
    return spans_for(outlook.table.index, outlook.series.step)


def _bounds(outlook: Outlook) -> dict[str, str]:
    return {side: f"{side}_{outlook.options.level:g}" for side in ("lower", "upper")}


def score_table(result: Backtest) -> pd.DataFrame:
    table = result.table.dropna(axis=1, how="all").assign(standing=result.standings).reset_index()
    notes = table["method"].map(lambda name: result.trials[name].foresight)
    return table.assign(regressors=notes) if notes.any() else table


def origin_table(result: Backtest) -> pd.DataFrame:
    """Every forecast of a backtest. `origin` is the last date seen, and `scored` says whether it counted."""
    index, rows, horizon = result.series.data.index, result.schedule.rows, result.schedule.horizon
    shared = {
        "origin": index[(rows[:, 0] - 1).repeat(horizon)],
        "steps_ahead": np.tile(np.arange(1, horizon + 1), len(rows)),
        "actual": result.actual.ravel(),
    }
    tables = {}
    for name, trial in result.trials.items():
        columns = {"forecast": trial.forecast.ravel()}
        for level, lower, upper in zip(LEVELS, trial.lower, trial.upper, strict=True):
            columns |= {f"lower_{level}": lower.ravel(), f"upper_{level}": upper.ravel()}
        columns |= {"scored": result.scored.ravel(), "model": np.repeat(trial.models, horizon)}
        tables[name] = dated(pd.DataFrame(shared | columns, index[rows.ravel()]))
    return pd.concat(tables, names=["method"]).reset_index(level=0).reset_index(drop=True)


def coefficient_table(fit: Fit, design: Design) -> pd.DataFrame:
    return coefficients(fit, design).rename_axis("term").reset_index().assign(model=fit.spec.label)


def fitted_table(fit: Fit) -> pd.DataFrame:
    """`fitted` is in the series' units and `residual` on the model's scale. Both start after differencing."""
    data = fit.series.data
    columns = {"actual": data, "fitted": fit.fitted, "residual": fit.residuals}
    return dated(pd.DataFrame(columns, data.index)).assign(model=fit.spec.label)


def workbook(analysis: Analysis) -> bytes:
    """Without the regressors' future it holds all but the forecast, and says why."""
    fit = analysis.fit()
    try:
        sheets, remarks = _forecast_sheets(analysis.outlook())
    except MissingFuture as missing:
        sheets, remarks = {}, [("No forecast", missing.cause)]
    sheets["Coefficients"] = coefficient_table(fit, analysis.design())
    sheets["Fitted and residuals"] = fitted_table(fit).drop(columns="model")
    return to_excel({**sheets, "About": _about(analysis, remarks, fit)})


def _forecast_sheets(outlook: Outlook) -> tuple[dict[str, pd.DataFrame], list[tuple[str, str]]]:
    """With what the sheet About has to say of them."""
    sheets = {"Forecast": forecast_table(outlook), "Totals": totals_table(outlook)}
    notes = filter(None, [outlook.future.shortfall, *outlook.future.assumptions])
    remarks = [("Forecast by", outlook.label), *(("Note", note) for note in notes)]
    if outlook.options.scenarios:
        try:
            comparison = compare(outlook)
            sheets["Scenarios"] = scenario_table(comparison)
            sheets["Scenario totals"] = scenario_totals_table(comparison)
        except LagscopeError as error:
            remarks.append(("No scenarios", str(error)))
    if (members := outlook.members) is not None:
        sheets["Blend"] = members
    return sheets, remarks


def _about(analysis: Analysis, remarks: list[tuple[str, str]], fit: Fit) -> pd.DataFrame:
    rows = [
        ("File", analysis.source and analysis.source.name),
        ("Series", fit.series.data.name),
        *remarks,
        ("Coefficients, fitted values and residuals of", fit.spec.label),
        ("Scale of the residuals", fit.spec.transform.label or "the series' units"),
        ("Observations used", fit.nobs),
        ("σ²", fit.sigma2),
        ("Log-likelihood", fit.loglik),
        ("AIC", fit.aic),
        ("AICc", fit.aicc),
        ("BIC", fit.bic),
        *(("Note", note) for note in (*fit.series.notes, *analysis.design().notes)),
    ]
    return pd.DataFrame(rows, columns=["item", "value"])
