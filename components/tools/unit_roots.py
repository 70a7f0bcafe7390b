"""The Stationarity tab with the choice of trend and lags, and the tests that the first tab leaves out."""

import pandas as pd
import streamlit as st

from components import guard, jobs, text
from components.identify.common import differenced
from components.workspace import Workspace
from lagscope.caching import cached
from lagscope.formatting import number
from lagscope.hypothesis import HypothesisTest
from lagscope.identify.further_tests import LATEST_FOR_BREAK, further_tests
from lagscope.identify.seasonal_roots import WALKS, hegy
from lagscope.identify.unit_roots import MAX_ADF_LAGS
from lagscope.selection.suggestion import Identifier, Suggestion
from lagscope.series.transforms import Transform
from lagscope.wording import counted

_further_tests, _hegy = cached(further_tests), cached(hegy)
_BEFORE, _AFTER = "The series", "What the AR and MA terms get"
_RESULTS = ("Statistic", "p-value", "At 5%")
_USUAL_LAGS = (
    "ADF and Zivot-Andrews take ⌊∛(n − 1)⌋ lags. With a trend, that ADF is R's `adf.test`; statsmodels' "
    "`adfuller` has no trend and chooses lags by AIC. Phillips-Perron takes ⌊4 (n/100)^¼⌋, and with a trend "
    "is R's `PP.test`. KPSS takes ⌊3√n / 13⌋ like R's `ndiffs`; `kpss.test` takes ⌊4 (n/100)^¼⌋, and "
    "statsmodels mostly more, so that they reject less often. HEGY chooses by AIC."
)


@cached
def _transformed(identifier: Identifier, transform: Transform) -> pd.Series:
    series = identifier.series
    return pd.Series(transform.apply(series.values), series.data.index)


def show(work: Workspace, suggestion: Suggestion) -> None:
    identifier, base = suggestion.identifier, suggestion.base
    with st.container(horizontal=True, vertical_alignment="bottom"):
        stage = st.segmented_control(
            "Values", (_BEFORE, _AFTER), default=_BEFORE, required=True, key="tested_values"
        )
        lags = st.number_input(
            "Lags", 0, MAX_ADF_LAGS, None, placeholder="Usual", key="tested_lags", help=_USUAL_LAGS, width=150
        )
        trend = st.toggle("Allow a trend", key="tested_trend")
    levels = _transformed(identifier, base.transform)
    if stage == _BEFORE and (base.lost or identifier.exog is not None):
        st.caption(
            "Here the series is tested before any differences, findings and regressors. "
            "The verdict above is on what they leave."
        )
    with guard.sentences():
        data = levels if stage == _BEFORE else differenced(identifier, base)
        found = jobs.run("Testing", _further_tests, data, trend, lags)
        rows = [[f"{t.name} :gray[assumes {t.null}]", str(t.lags), *_results(t)] for t in found.tests]
        st.markdown(text.table(["Test", "Lags", *_RESULTS], rows))
        where = ""
        if found.break_date is not None:
            among = f", among the last {LATEST_FOR_BREAK:,} values" if len(data) > LATEST_FOR_BREAK else ""
            where = (
                f"Zivot-Andrews allows a trend and one break in the level{' and slope' if trend else ''}, "
                f"which would be at {text.markdown(work.series.label(found.break_date))}{among}. "
            )
        if base.m > 1 and stage == _BEFORE:
            where += "These four know of no season, which can mislead them; HEGY allows for it. "
        st.caption(f"{where}The tests here are a second opinion, and do not change the suggested d and D.")
    if base.m > 1:
        with guard.sentences():
            roots = jobs.run("Simulating seasonal walks", _hegy, levels.to_numpy(), base.m, trend, lags)
            st.markdown(f"**HEGY, on the season of {base.m} before differencing.** {roots.verdict}")
            rows = [[test.name, *_results(test)] for test in (roots.level, *roots.cycles, roots.season)]
            st.markdown(text.table(["Unit root in", *_RESULTS], rows))
            st.caption(
                f"Of {roots.count:,} values, with {counted(roots.level.lags or 0, 'lag')} and a level for "
                "each point of the season. The level and a cycle of 2 have a t statistic, and the others F. "
                f"The p-values are from {WALKS:,} simulated seasonal random walks."
            )


def _results(test: HypothesisTest) -> list[str]:
    outcome = "rejected" if test.rejects else "not rejected"
    return [number(test.statistic, ".3f"), text.markdown(test.p_text), outcome]
