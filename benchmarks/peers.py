"""One fit at a time by Lagscope and its peers, each with its default settings and timed by its own clock."""

import json
import math
import shutil
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from statsmodels.tsa.statespace.sarimax import SARIMAX

from lagscope import fit
from lagscope.arrays import Array
from lagscope.model.spec import Spec
from lagscope.series.transforms import differenced

# A quick fit is repeated for this long, and its mean time is taken.
REPEAT_SECONDS = 0.03


@dataclass(frozen=True)
class Case:
    name: str
    y: Array
    order: tuple[int, int, int]
    seasonal_order: tuple[int, int, int, int]
    exog: pd.DataFrame | None = None

    @property
    def has_mean(self) -> bool:
        return self.order[1] + self.seasonal_order[1] == 0

    @property
    def differenced(self) -> Array:
        return differenced(self.y, Spec.of(self.order, self.seasonal_order).differences)


@dataclass(frozen=True)
class Outcome:
    loglik: float = math.nan  # NaN if the fit failed
    seconds: float = math.nan


def timed(run: Callable[[], float]) -> Outcome:
    start, runs = time.perf_counter(), 0
    while True:
        loglik, runs = run(), runs + 1
        if (elapsed := time.perf_counter() - start) > REPEAT_SECONDS:
            return Outcome(loglik, elapsed / runs)


def lagscope(case: Case, standard_errors: bool = False) -> Outcome:
    def run() -> float:
        model = fit(case.y, case.order, case.seasonal_order, exog=case.exog)
        if standard_errors:
            model.coefficients.to_numpy()
        return model.loglik

    return timed(run)


def statsmodels(case: Case) -> Outcome:
    """The default fit's time, and the exact likelihood of the differenced series at its estimates."""
    seasonal = case.seasonal_order if case.seasonal_order[3] > 1 else (0, 0, 0, 0)
    model = partial(SARIMAX, case.y, case.exog, case.order, seasonal, "c" if case.has_mean else None)
    with warnings.catch_warnings(action="ignore"):
        try:
            start = time.perf_counter()
            parameters = model().fit(disp=False).params
            seconds = time.perf_counter() - start
        except np.linalg.LinAlgError, ValueError:
            return Outcome()
        if not np.isnan(case.y).any():
            return Outcome(model(simple_differencing=True).loglike(parameters), seconds)
        exact = model(use_exact_diffuse=True).filter(parameters)
        return Outcome(
            exact.llf_obs[exact.filter_results.forecasts_error_diffuse_cov[0, 0] < 1e-8].sum(), seconds
        )


R_SCRIPT = """
for (case in jsonlite::fromJSON("cases.json", simplifyDataFrame = FALSE)) {
  seasonal <- list(order = case$seasonal, period = case$m)
  start <- Sys.time()
  loglik <- tryCatch(
    suppressWarnings(arima(case$y, case$order, seasonal, include.mean = case$mean)$loglik),
    error = function(e) NaN)
  cat("outcome", format(loglik, digits = 12), as.numeric(Sys.time() - start, units = "secs"), "\\n")
}
"""


def r(cases: Sequence[Case]) -> list[Outcome] | None:
    """R's `arima` on the differenced series; None if R is absent."""
    listed = [
        {
            "y": case.differenced.tolist(),
            "order": [case.order[0], 0, case.order[2]],
            "seasonal": [case.seasonal_order[0], 0, case.seasonal_order[2]],
            "m": case.seasonal_order[3],
            "mean": case.has_mean,
        }
        for case in cases
    ]
    return _outcomes(["Rscript", "script"], {"script": R_SCRIPT, "cases.json": json.dumps(listed)})


GRETL_FIT = """
nulldata {n} --preserve
setobs {m} {first} --special-time-series
series y = mread("@folder/{file}")
scalar repeats = 0
scalar seconds = 0
scalar failed = 0
loop while seconds < {repeat} && !failed
  set stopwatch
  catch arima {p} 0 {q} {seasonal} ; y {constant} --quiet
  failed = $error
  seconds += $stopwatch
  repeats++
  loglik = failed ? NA : $lnl
endloop
printf "\\noutcome %.8f %.8f\\n", loglik, seconds / repeats
"""


def gretl(cases: Sequence[Case]) -> list[Outcome] | None:
    """gretl's `arima` on the differenced series; None if gretl is absent."""
    files = {"script": "set verbose off\n"}
    for number, case in enumerate(cases):
        (p, _, q), (P, _, Q, m), values = case.order, case.seasonal_order, case.differenced
        files[f"{number}.mat"] = "\n".join([f"{len(values)} 1", *map(repr, values.tolist()), ""])
        files["script"] += GRETL_FIT.format(
            n=len(values),
            m=m,
            first="1:1" if m > 1 else "1",
            file=f"{number}.mat",
            repeat=REPEAT_SECONDS,
            p=p,
            q=q,
            seasonal=f"; {P} 0 {Q}" if P + Q else "",
            constant="" if case.has_mean else "--nc",
        )
    return _outcomes(["gretlcli", "--batch", "script"], files)


def _outcomes(command: list[str], files: dict[str, str]) -> list[Outcome] | None:
    if not shutil.which(command[0]):
        print(f"{command[0]} is not installed, so that peer is skipped.\n")
        return None
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text.replace("@folder", folder))
        printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    rows = [line.split()[1:] for line in printed.splitlines() if line.startswith("outcome")]
    return [
        Outcome() if loglik.lower() in ("na", "nan") else Outcome(float(loglik), float(seconds))
        for loglik, seconds in rows
    ]
