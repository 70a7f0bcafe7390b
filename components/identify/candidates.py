"""The search's leading candidates, as a row of cards."""

import streamlit as st

from components import controls, jobs, text
from components.workspace import Workspace
from lagscope.caching import cached
from lagscope.formatting import number
from lagscope.model.diagnostics import ljung_box
from lagscope.model.fit import Fit
from lagscope.selection.criteria import keeps_drift
from lagscope.selection.reasons import disagreement, reasons
from lagscope.selection.search import Ranking, remark_on_roots
from lagscope.selection.suggestion import Suggestion

_CARDS = 4
_disagreement = cached(disagreement)
_reasons, _residuals = cached(reasons), cached(ljung_box)


def candidates(work: Workspace, suggestion: Suggestion) -> None:
    ranking = work.ranking
    fits, in_use = ranking.shortlist[:_CARDS], work.spec
    explained = jobs.run("Weighing the candidates", _reasons, suggestion, fits)
    remarks = set(map(remark_on_roots, fits))
    shared = remarks.pop() if len(remarks) == 1 else ""
    cards = zip(st.columns(_CARDS), fits, explained, strict=False)
    for place, (column, fit, reason) in enumerate(cards, start=1):
        with column.container(border=True, height="stretch", gap="xsmall"):
            _card(
                work,
                place,
                fit,
                reason if shared else f"{reason} {remark_on_roots(fit)}".rstrip(),
                fit.spec == in_use,
            )
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.criterion_picker(label_visibility="collapsed")
        why = jobs.run("Fitting what the plots suggest", _disagreement, suggestion, ranking)
        st.caption(" ".join(filter(None, [text.markdown(why), shared, _notes(ranking)])), width="stretch")


def _card(work: Workspace, place: int, fit: Fit, reason: str, is_used: bool) -> None:
    residuals = _residuals(fit)
    mark = ":green[:material/check_circle:]" if residuals.passes else ":orange[:material/warning:]"
    lines = [
        f"**{place}\\. {text.markdown(fit.spec.short_label)}**",
        f":small[BIC {number(fit.bic)} · AICc {number(fit.aicc)}]",
        f":small[{mark} Residuals: {residuals.verdict}]",
        f":small[:gray[{text.markdown(reason)}]]",
    ]
    st.markdown("  \n".join(lines))
    st.space("stretch")
    st.button(
        "In use" if is_used else "Use this model",
        key=f"candidate_{place}",
        icon=":material/check:" if is_used else None,
        disabled=is_used,
        width="stretch",
        on_click=work.use,
        args=(fit.spec,),
    )


def _notes(ranking: Ranking) -> str:
    notes = [text.markdown(ranking.dissent or "BIC and AICc agree on the first.")]
    if ranking.criterion == "bic" and keeps_drift(ranking.best):
        notes.append("The drift stays, since so few values cannot show that it is zero.")
    if ranking.sample:
        notes.append(f"Screened on the latest {ranking.sample:,} values, then fitted to all.")
    # Of those with the same fault, the best stands for all.
    better = {c.passed_over: c.fit for c in reversed(ranking.candidates) if ranking.delta(c.fit) < 0}
    return " ".join(
        [
            *notes,
            *(f"Passed over: {text.markdown(fit.spec.short_label)}, {why}." for why, fit in better.items()),
        ]
    )
