"""What the fit says: the residual verdict, the next step, and the criteria."""

from math import isfinite

import streamlit as st

from components import text
from components.model.numbers import number, signed
from components.workspace import Workspace
from lagscope.identify.advice import Advice, next_step
from lagscope.model.checks import Check, correlation_check
from lagscope.model.diagnostics import Diagnosis
from lagscope.model.fit import Fit
from lagscope.model.spec import Spec
from lagscope.regressors.periods import date_text

# A shape as well as a colour.
LIGHTS = {
    "pass": ":green[:material/check_circle:]",
    "caution": ":orange[:material/warning:]",
    "fail": ":red[:material/cancel:]",
}
HEIGHT = 66
_CRITERIA = {"AIC": "aic", "AICc": "aicc", "BIC": "bic"}


def strip() -> "st.delta_generator.DeltaGenerator":
    """Of one height whatever it says, so that the charts below never move."""
    return st.container(
        horizontal=True,
        vertical_alignment="center",
        wrap=False,
        height=HEIGHT,
        border=False,
        key="model_verdict",
    )


def show(work: Workspace, diagnosis: Diagnosis) -> None:
    check, advice = correlation_check(diagnosis), next_step(diagnosis, _no_better(work))
    st.markdown(f"{lit(check, check.sentence)}  \n{text.markdown(advice.sentence)}", width="stretch")
    with st.container(width="content"):
        _action(work, diagnosis, advice)
    _criteria(work, diagnosis.fit)


def lit(check: Check, words: str) -> str:
    return f"{LIGHTS[check.light]} **{text.markdown(words)}**"


def _no_better(work: Workspace) -> set[Spec]:
    *earlier, now = work.trail
    return {
        tried.spec
        for tried in earlier
        if (tried.plan, tried.basis) == (now.plan, now.basis) and tried.aicc >= now.aicc
    }


def _action(work: Workspace, diagnosis: Diagnosis, advice: Advice) -> None:
    if advice.spec:
        st.button(advice.action, key="next_step", type="primary", on_click=work.use, args=(advice.spec,))
    elif advice.remedy == "window":
        dates = diagnosis.fit.series.data.index
        since = ("read_options.since", date_text(dates[len(dates) * 2 // 3]))
        st.button(advice.action, key="next_step", on_click=work.set, args=since)


def _criteria(work: Workspace, fit: Fit) -> None:
    last = work.last_comparable()
    for label, name in _CRITERIA.items():
        value = getattr(fit, name)
        change = value - getattr(last, name) if last else float("nan")
        color = "green" if change < 0 else "red"
        note = f":{color}[{signed(change)}]" if isfinite(change) else ""
        st.markdown(f":small[:gray[{label}] {note}]\n#### {number(value)}", width=88, anchors=False)
