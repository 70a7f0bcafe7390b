"""The list "What this series needs": each finding with its gain and its switch."""

from dataclasses import replace
from functools import partial

import streamlit as st

from components import controls, guard, jobs, text
from components.workspace import Workspace
from lagscope.caching import cached
from lagscope.formatting import number
from lagscope.needs.columns import propose_columns
from lagscope.needs.finding import CERTAIN, Finding

_TITLE = "What this series needs"
_ABOUT = (
    "Lagscope looks for further seasons, closed days, holidays, paydays, odd values, shifts and "
    "disruptions. Those with decisive evidence are on, and marked on the chart. The gain is the fall in BIC "
    "under a small fixed model. Switch this off for the plain series."
)
_MOST_SENTENCES = 2
_proposals = cached(propose_columns)


def admitted(work: Workspace) -> list[Finding]:
    return list(filter(work.needs.admits, work.findings)) if work.needs.automatic else []


def show(work: Workspace, is_brief: bool = False) -> None:
    """If it `is_brief`, a long list keeps its sentences in tooltips."""
    switches = work.analysis.needs
    if work.is_draft:
        st.caption(f"**{_TITLE}**  \nStill looking. This is the plain series meanwhile.")
        return
    found = work.findings if switches.automatic else ()
    if switches.automatic and not found:
        st.caption(f"**{_TITLE}:** no further season or holiday, and no value odd enough to set aside.")
        return
    controls.setting(st.toggle, f"**{_TITLE}**", "needs.automatic", help=_ABOUT)
    is_folded = is_brief and len(found) > _MOST_SENTENCES
    for finding in found:
        is_on = switches.admits(finding)
        label = controls.marked(text.markdown(finding.name), is_on and switches.is_untouched(finding))
        if finding.gain != CERTAIN:
            label += f" :gray[· gain {number(finding.gain, ',.0f')}]"
        sentence = text.markdown(finding.sentence)
        controls.bind(
            st.checkbox,
            label if is_folded else f"{label}  \n:small[:gray[{sentence}]]",
            help=sentence if is_folded else None,
            key=f"need {finding.name}",
            value=is_on,
            store=partial(_switch, work, finding.name),
        )


def propose(work: Workspace) -> None:
    """The file's other columns."""
    if work.is_draft or work.reading.columns.empty:
        return
    for each in jobs.run("Trying the other columns", _proposals, work.design, work.suggestion.base):
        guard.button(
            f"Add **{text.markdown(each.term.name)}** :gray[· gain {number(each.gain, ',.0f')}]",
            key=f"propose {each.term.name}",
            type="tertiary",
            icon=":material/add:",
            help=f"{each.sentence} A forecast then needs its future values.",
            on_click=lambda term=each.term: work.set("plan", work.analysis.plan.with_terms(term)),
        )


def finish(work: Workspace) -> None:
    """After a draft, draw the page again with the findings."""
    if work.is_draft:
        with guard.sentences():
            _ = work.findings
        st.rerun()


def _switch(work: Workspace, name: str, is_on: bool) -> None:
    work.change(replace(work.analysis, needs=work.analysis.needs.with_switch(name, is_on)))
