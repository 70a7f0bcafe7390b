"""The sidebar's list of analyses: switch, rename, close, and whether they are kept."""

from collections import Counter
from typing import Any

import streamlit as st

from components import controls, guard, text
from components.autosave import MAX_DAYS
from components.shelf import LONGEST_NAME, Shelved
from components.workspace import Workspace
from lagscope.wording import counted

_IS_OPEN, _ASKS_TO_FORGET = "_shelf_is_open", "forget_question"
_AT_HAND, _REOPENABLE = 3, 3


def show(work: Workspace) -> None:
    """The latest others are one click away. The dialog has them all."""
    shelf = work.shelf
    if not (shelf.items or shelf.closed or work.browser.autosave):
        return
    titles = _titles(shelf.items)
    with st.container(gap=None):
        st.button(
            f"Analyses · {len(titles)}" if titles else "Analyses",
            key="shelf",
            icon=":material/shelves:",
            width="stretch",
            on_click=st.session_state.update,
            args=({_IS_OPEN: True},),
        )
        for item in [item for item in shelf.recent if item is not work.item][:_AT_HAND]:
            title = titles.get(item, item.title)
            _way_to(work, item, title, f"switch_{item.id}", "show_chart", width="stretch", wrap=False)
    if st.session_state.get(_IS_OPEN):
        _dialog(work, _state(work))


def _way_to(work: Workspace, item: Shelved, label: str, key: str, icon: str, **options: Any) -> None:
    options |= {"icon": f":material/{icon}:", "type": "tertiary"}
    st.button(text.markdown(label), key, on_click=work.reopen, args=(item,), **options)


def _state(work: Workspace) -> tuple[object, ...]:
    autosave = work.browser.autosave
    return work.shelf.version, autosave and autosave.is_on, st.session_state.get(_IS_OPEN)


def _dismiss() -> None:
    st.session_state[_IS_OPEN] = st.session_state[_ASKS_TO_FORGET] = False


@st.dialog("Analyses", width="medium", on_dismiss=_dismiss)
def _dialog(work: Workspace, drawn_for: tuple[object, ...]) -> None:
    if _state(work) != drawn_for:
        # A dialog runs on its own, and the page behind it would fall out of date.
        st.rerun()
    with st.container(gap="xsmall"):
        if not work.shelf.items:
            st.write("Every series that you open is listed here, with its model, regressors and pins.")
        for item, title in _titles(work.shelf.items).items():
            _row(work, item, title)
        for item in work.shelf.closed[:_REOPENABLE]:
            _way_to(work, item, f"Reopen {item.title}", f"reopen_{item.id}", "history")
    _autosave_controls(work)


def _titles(items: list[Shelved]) -> dict[Shelved, str]:
    """Namesakes are told apart by their files, and within a file by number."""
    files: dict[str, set[str]] = {}
    for item in items:
        files.setdefault(item.title, set()).add(_file(item))
    titles, seen = {}, Counter[str]()
    for item in items:
        title = f"{item.title} · {_file(item)}" if len(files.get(item.title, ())) > 1 else item.title
        seen[title] += 1
        titles[item] = f"{title} ({seen[title]})" if seen[title] > 1 else title
    return titles


def _file(item: Shelved) -> str:
    return item.analysis.source.name if item.analysis.source else ""


def _row(work: Workspace, item: Shelved, title: str) -> None:
    def switch() -> None:
        _dismiss()
        work.reopen(item)

    is_shown, analysis = item is work.item, item.analysis
    counts = {"pin": len(analysis.pins), "regressor": len(analysis.plan.terms)}
    details = [_file(item), *(counted(count, noun) for noun, count in counts.items() if count)]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"shelved_{item.id}"):
        controls.bind(
            st.text_input,
            f"Name of {text.markdown(title)}",
            key=f"name_{item.id}",
            value=item.title,
            store=lambda name: work.shelf.rename(item, name),
            max_chars=max(LONGEST_NAME, len(item.title)),
            icon=":material/edit:",
            label_visibility="collapsed",
        )
        st.caption(text.markdown(" · ".join(details)), width=220)
        st.button(
            "Shown" if is_shown else "Open",
            key=f"open_{item.id}",
            width=80,
            disabled=is_shown,
            on_click=switch,
        )
        st.button("Close", key=f"close_{item.id}", type="tertiary", on_click=work.close, args=(item,))


def _autosave_controls(work: Workspace) -> None:
    autosave = work.browser.autosave
    if autosave:
        controls.bind(st.toggle, "Autosave", key="autosave", value=autosave.is_on, store=autosave.switch)
    if autosave and autosave.is_on:
        st.caption(
            f"Your work is kept on this computer, for this browser, until {MAX_DAYS} days after its last use."
        )
    else:
        st.caption("Your work is kept in memory only. Save a project to keep it for another day.")
    question = st.expander("Forget everything", key=_ASKS_TO_FORGET, on_change="rerun", type="compact")
    if question.open:
        question.write("Every analysis and its data is deleted. This cannot be undone.")
        question.button("Forget", key="forget", type="primary", on_click=guard.safely(_forget), args=(work,))


def _forget(work: Workspace) -> None:
    _dismiss()
    work.forget()
