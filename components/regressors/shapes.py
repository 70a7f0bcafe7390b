"""A regressor's lags, decay and curve, with the plots to choose them by."""

from dataclasses import replace

import streamlit as st

from components import controls, guard, jobs, text
from components.chart import Click, chart
from components.regressors import curves
from components.regressors.state import put, term_setting
from components.workspace import Workspace
from lagscope.caching import cached
from lagscope.figures.regressors import cross_correlation_figure, residual_pattern_figure
from lagscope.figures.responses import response_figure
from lagscope.figures.series import name_of
from lagscope.formatting import estimate
from lagscope.regressors.fading import SLOWEST_DECAY
from lagscope.regressors.plan import Term
from lagscope.regressors.shaping import Proposal, cross_correlation, happens_once, residual_pattern, shapeable
from lagscope.regressors.term_columns import MAX_LAG
from lagscope.regressors.transfer import transfer_of

DECAYS = {"None": 0.0, "Estimated": None, "Given": 0.5}
_cross_correlation, _transfer_of = cached(cross_correlation), cached(transfer_of)


def show(work: Workspace) -> None:
    terms = {term.name: term for term in work.analysis.plan.terms}
    if not terms:
        st.write("Add a regressor first. Here its effect can then be delayed, made to fade, or bent.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        term = terms[st.selectbox("Regressor", list(terms), key="shaped_regressor")]
        explanation = "0 is the same date; 1 is an effect one step later. Each lag gets its own coefficient."
        term_setting(
            st.multiselect, "Lags", term, "lags", range(MAX_LAG + 1), help=explanation, select_all=False
        )
        _decay(term)
        curves.show(work, term)
    if term.name not in shapeable(work.design):
        st.caption("This regressor is made of several columns, so there is no single plot for it.")
        return
    pattern = residual_pattern(work.fit(), work.design, term.name)
    if not happens_once(work.design, term):
        with guard.sentences():
            _lags(work, term)
    if term.decay != 0 or term.lags[1:]:
        _response(work, term)
    if len(pattern.means) > 2:  # Two values cannot show a bend.
        chart(residual_pattern_figure(pattern), "pattern", revision=term.name)
        st.caption("A bend in the line of means calls for a curve. A level line needs none.")


def _lags(work: Workspace, term: Term) -> None:
    correlation = jobs.run("Prewhitening", _cross_correlation, work.fit(), work.design, term.name)

    def toggle(click: Click) -> None:
        if click.x >= 0 and (lags := set(term.lags) ^ {int(click.x)}):
            put(replace(term, lags=tuple(sorted(lags))))

    chart(cross_correlation_figure(correlation), "cross_correlation", toggle, revision=term.name)
    proposal = correlation.proposal
    feedback = (
        " The series also comes first, so each may drive the other." if correlation.has_feedback else ""
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"**{_finding(proposal)}**{feedback} Click a bar to add or drop its lag. Both series were "
            f"prewhitened by the regressor's own {text.markdown(correlation.filter_label)}, so shared trends "
            "do not show."
        )
        if proposal and proposal != Proposal(term.lags, term.decay):
            label = "Use this delay and decay" if proposal.decay is None else "Use these lags"
            st.button(label, on_click=put, args=(replace(term, lags=proposal.lags, decay=proposal.decay),))


def _finding(proposal: Proposal | None) -> str:
    if proposal is None:
        return "Too little evidence to single out a lag."
    if proposal.decay is None:
        return f"The effect begins at lag {proposal.lags[0]} and then fades."
    return f"Lags that stand out: {', '.join(map(str, proposal.lags))}."


def _decay(term: Term) -> None:
    chosen = "Estimated" if term.decay is None else "Given" if term.decay else "None"
    controls.bind(
        st.selectbox,
        "Decay",
        DECAYS,
        key=f"decay kind of {term.name}",
        value=chosen,
        store=lambda kind: put(replace(term, decay=DECAYS[kind])),
        help="With a decay, each step keeps the share δ of the last one's effect: a transfer function.",
    )
    if term.decay:
        term_setting(st.number_input, "δ", term, "decay", 0.0, SLOWEST_DECAY, step=0.05, format="%.3f")


def _response(work: Workspace, term: Term) -> None:
    fit = work.fit()
    transfer = jobs.run("Tracing the response", _transfer_of, fit, work.design, term.name)
    if transfer is None:
        return
    unit = f"{fit.spec.transform.label} {name_of(fit.series.data)}".strip()
    picture, words = st.columns((6, 5))
    with picture:
        chart(response_figure(transfer.response, unit), "impulse_response", revision=term.name)
    estimates = {f"ω at lag {lag}": omega for lag, omega in transfer.omegas.items()}
    estimates |= {"δ": transfer.decay} if term.decay != 0 else {}
    rows = [
        [name, estimate(each.value), "given" if each.error is None else estimate(each.error)]
        for name, each in (estimates | {"All steps together": transfer.gain}).items()
    ]
    words.markdown(text.table(["Term", "Estimate", "s.e."], rows))
    if not transfer.is_decay_clear and term.decay is None:
        pace = " The data do not show that the effect fades at a steady rate."
    else:
        pace = f" The effect halves every {transfer.half_life:.1f} steps." if transfer.half_life else ""
    st.caption(
        f"The impulse response: what one unit, for one step, does to the series, with its 95% band.{pace} "
        "A change that lasts builds up to the sum of all steps."
    )
