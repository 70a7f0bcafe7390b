"""The current model as a script for statsmodels and one for R, bundled with the data that they read."""

from dataclasses import replace
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from lagscope.export.spreadsheets import dated, to_csv
from lagscope.forecasting.outlook import future_of
from lagscope.model.arma import Arma
from lagscope.model.crosscheck import Sarimax, as_sarimax, obstacle, regression_columns
from lagscope.model.fit import Fit
from lagscope.model.spec import TERM_PREFIXES
from lagscope.project.analysis import Analysis
from lagscope.regressors.future import Future

# R's arima refuses a model that reaches back further.
R_LONGEST_LAG = 350

Estimates = list[tuple[str, float]]


def bundle(analysis: Analysis) -> bytes:
    """A zip file. The scripts hold the model on the sliders, whichever method makes the forecast on show."""
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, data in files(analysis).items():
            archive.writestr(name, data)
    return content.getvalue()


def files(analysis: Analysis) -> dict[str, bytes]:
    analysis = replace(analysis, forecast=replace(analysis.forecast, method="model"))
    fit, future = analysis.fit(), future_of(analysis.design(), analysis.forecast.horizon)
    facts = _facts(analysis, fit, future)
    # The output is code, not HTML: a user's text enters only through the two quoting filters.
    templates = Environment(
        loader=PackageLoader("lagscope.export"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(python_string=_python_string, r_string=_r_string)
    scripts = {
        name: templates.get_template(f"{name}.jinja").render(facts).encode()
        for name in ("forecast.py", "forecast.R")
    }
    return {**scripts, "history.csv": to_csv(_history(fit)), "future.csv": to_csv(_future(fit, future))}


def _facts(analysis: Analysis, fit: Fit, future: Future) -> dict[str, Any]:
    model, outlook, spec = as_sarimax(fit), analysis.outlook(), fit.spec
    estimates = [(str(name), float(value)) for name, value in model.params.items()]
    return {
        "label": outlook.label,
        "spec": model.spec,
        "multiplied": bool(spec.seasons[1:]),
        "model": model,
        "power": spec.transform.power,
        "mean": analysis.forecast.mean and outlook.model.is_skewed,
        "limits": outlook.limits if outlook.is_floored or outlook.is_capped else None,
        "widened": _is_widened(future),
        "closed": (1 + np.flatnonzero(future.is_closed)).tolist(),
        "columns": len(fit.beta),
        "estimates": estimates,
        "r_estimates": _with_every_lag(model, len(fit.beta)) + estimates[: len(fit.beta)],
        "is_heavy": obstacle(model) is not None,
        "too_long_for_r": model.states - spec.lost > R_LONGEST_LAG,
    }


def _with_every_lag(model: Sarimax, columns: int) -> Estimates:
    """R takes a lag that is left out as a coefficient fixed at zero."""
    arma = Arma.of(model.spec, model.params.to_numpy()[columns:-1])
    polynomials = zip(TERM_PREFIXES, arma.factors, strict=False)
    return [
        (f"{prefix}{lag}", float(value))
        for prefix, values in polynomials
        for lag, value in enumerate(values, start=1)
    ]


def _history(fit: Fit) -> pd.DataFrame:
    data = fit.series.data
    return dated(pd.concat([data, _regression(fit, fit.exog, 0, data.index)], axis=1))


def _future(fit: Fit, future: Future) -> pd.DataFrame:
    table = _regression(fit, future.matrix(), len(fit.series), future.index)
    if _is_widened(future):
        added = future.forecast(fit).variance - fit.predict(len(table), future.matrix()).variance
        table.insert(
            table.shape[1], "added_variance", np.where(future.is_closed, 0, added), allow_duplicates=True
        )
    return dated(table)


def _is_widened(future: Future) -> bool:
    return bool(future.projections) or future.design.unsettled > 1


def _regression(fit: Fit, exog: pd.DataFrame | None, start: int, index: pd.Index) -> pd.DataFrame:
    columns = regression_columns(fit.spec, exog, start, start + len(index))
    return pd.DataFrame(columns, index, fit.names[fit.spec.arma_count :])


def _python_string(text: str) -> str:
    return _quoted(text, "\\U{:08x}")


def _r_string(text: str) -> str:
    # R has no NUL in a string.
    return _quoted(text.replace("\0", " "), "\\U{{{:x}}}")


def _quoted(text: str, escape: str) -> str:
    short = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
    characters = (short.get(c) or (c if c.isprintable() else escape.format(ord(c))) for c in text)
    return f'"{"".join(characters)}"'
