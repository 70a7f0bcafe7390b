"""Practice: simulate a process, chosen or hidden, and reveal a hidden one beside the user's model."""

import re
import secrets
from dataclasses import replace
from math import nan

import pandas as pd
import streamlit as st

from components import guard, text, workspace
from components.workspace import Workspace
from lagscope.caching import cached
from lagscope.formatting import number
from lagscope.identify import practice
from lagscope.identify.choices import Choices
from lagscope.model.fit import Fit
from lagscope.model.simulate import Process
from lagscope.model.spec import MAX_DIFFERENCES, Spec
from lagscope.project.analysis import Analysis
from lagscope.reading.reader import Source
from lagscope.regressors.plan import RegressorPlan

_SHORTEST, _USUAL, _LONGEST = 30, 300, 100_000
_LARGEST_SEED = 999_999
_TERMS = {"ar": "AR φ", "ma": "MA θ", "seasonal_ar": "Seasonal AR Φ", "seasonal_ma": "Seasonal MA Θ"}
# Models this close in BIC are hard to tell apart (Kass and Raftery, 1995).
_CLOSE_BIC = 2.0
_SIMULATED = re.compile(r"(simulated|practice-\w+)-\d+\.csv")

_truth_of = cached(practice.truth_of)


def offer() -> None:
    """For the Data page: an expander that simulates a series and loads it."""
    box = st.expander(
        "Practise on a simulated series", icon=":material/school:", key="practice", on_change="rerun"
    )
    if not box.open:
        return
    kind = box.segmented_control(
        "Process", ("Hidden", "Chosen"), default="Hidden", required=True, key="practice_kind"
    )
    with box.form("practice_form", border=False):
        if kind == "Hidden":
            st.caption("The model starts blank. Identify it, then press Reveal the truth in the sidebar.")
        else:
            _process_inputs()
        row = st.container(horizontal=True, vertical_alignment="bottom")
        if kind == "Hidden":
            row.selectbox("Kind", practice.LEVELS, format_func=str.capitalize, key="practice_level")
        row.number_input("Length", _SHORTEST, _LONGEST, _USUAL, 50, key="practice_length")
        row.number_input(
            "Seed", 0, _LARGEST_SEED, None, key="practice_seed", placeholder="A new one each time"
        )
        row.form_submit_button(
            "Simulate", type="primary", on_click=guard.safely(_simulate, "simulate"), args=(kind,)
        )
        guard.refusal("simulate")


def sidebar(work: Workspace) -> None:
    """Buttons that appear with a simulated series."""
    source = work.analysis.source
    if not (source and _is_simulated(source)):
        return
    with st.container(gap="xxsmall"):
        if truth := _truth_of(source):
            if st.button("Reveal the truth", icon=":material/visibility:", key="reveal"):
                _comparison(work, truth)
            guard.button(
                "Try another",
                key="try_another",
                icon=":material/casino:",
                type="tertiary",
                on_click=_try_another,
                args=(source,),
            )
        if own := [item for item in work.shelf.recent if not _is_simulated(item.analysis.source)]:
            st.button(
                "Back to my data",
                key="back_to_data",
                icon=":material/arrow_back:",
                type="tertiary",
                help=text.markdown(own[0].title),
                on_click=work.reopen,
                args=(own[0],),
            )


def _is_simulated(source: Source | None) -> bool:
    return bool(source and _SIMULATED.fullmatch(source.name))


def _try_another(source: Source) -> None:
    level = next(level for level in practice.LEVELS if f"-{level}-" in source.name)
    _open_hidden(level, source.content.count(b"\n") - 1, secrets.randbelow(_LARGEST_SEED))


def _open_hidden(level: practice.Level, length: int, seed: int) -> None:
    # The model starts blank, or the sidebar's suggested model would give the answer away.
    blank = replace(Choices.of(Spec()), constant=None)
    workspace.current().open(Analysis(practice.hidden_source(level, length, seed), choices=blank))


def _process_inputs() -> None:
    row = st.container(horizontal=True)
    for field, label in _TERMS.items():
        start = "0.7" if field == "ar" else ""
        row.text_input(label, start, max_chars=100, key=f"practice_{field}", placeholder="such as 0.6, -0.3")
    row = st.container(horizontal=True)
    row.number_input("d", 0, MAX_DIFFERENCES, key="practice_d")
    row.number_input("D", 0, MAX_DIFFERENCES, key="practice_D")
    row.number_input("m", 1, 366, 12, key="practice_m")


def _simulate(kind: str) -> None:
    state = st.session_state
    seed = secrets.randbelow(_LARGEST_SEED) if state.practice_seed is None else state.practice_seed
    if kind == "Hidden":
        _open_hidden(state.practice_level, state.practice_length, seed)
    else:
        ar, ma, seasonal_ar, seasonal_ma = (
            practice.parse_coefficients(state[f"practice_{f}"]) for f in _TERMS
        )
        process = Process(
            ar, state.practice_d, ma, seasonal_ar, state.practice_D, seasonal_ma, state.practice_m
        )
        workspace.current().load(practice.chosen_source(process, state.practice_length, seed))


@st.dialog("The truth, beside your model", width="medium")
def _comparison(work: Workspace, truth: Process) -> None:
    left, right = st.columns(2)
    left.markdown(f":gray[The truth]  \n**{text.markdown(truth.spec.label)}**")
    with guard.sentences():
        mine, plan = work.spec, work.plan
        right.markdown(f":gray[Your model]  \n**{text.markdown(mine.label)}**")
        fit, true_fit = work.fit_of(mine, plan), work.fit_of(truth.spec, RegressorPlan())
        st.write(_judgement(fit, true_fit))
        st.table(_coefficients(truth, true_fit, fit), border="horizontal")
        st.caption("Estimates come with ± one standard error. The true mean, or drift, is zero.")
    if st.button("Put the true orders on the sliders"):
        work.use(truth.spec)
        st.rerun()


def _judgement(fit: Fit, true_fit: Fit) -> str:
    mine, true = fit.spec, true_fit.spec
    if not fit.comparable(true_fit):
        return "Your transform or differencing differs from the truth, so the criteria cannot be compared."
    if replace(mine, constant=true.constant).label == true.label:
        return "**You found it.**"
    gap = fit.bic - true_fit.bic
    if gap < _CLOSE_BIC:
        return "The orders differ, but by BIC yours does as well: this sample cannot tell them apart."
    return f"The true orders do better, by {gap:,.1f} in BIC."


def _coefficients(truth: Process, true_fit: Fit, fit: Fit) -> pd.DataFrame:
    def estimates(model: Fit) -> pd.Series:
        table = model.coefficients
        rows = zip(table["estimate"], table["std_error"], strict=True)
        cells = [f"{number(value, '.2f')} ± {number(error, '.2f')}" for value, error in rows]
        return pd.Series(cells, table.index, dtype=str)

    true_values = pd.Series([number(value, ".2f") for value in truth.coefficients], truth.spec.arma_names)
    columns = {
        "True value": true_values,
        "True orders, fitted": estimates(true_fit),
        "Your model": estimates(fit),
    }
    return pd.concat(columns, axis=1).fillna(number(nan)).rename(index=text.markdown)
