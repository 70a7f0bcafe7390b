"""The link to the browser's tab, which remembers its open analysis and hears of other tabs' changes."""

import secrets
from pathlib import Path

import streamlit as st

from components.workspace import Workspace

_KEY, _SESSION, _RESUMED, _MUST_ANSWER = "tab_link", "_tab_session", "_tab_resumed", "_tab_must_answer"
_mount = st.components.v2.component("lagscope_tab", js=Path(__file__).with_suffix(".js").read_text("utf-8"))
_LOST = (
    "The analysis that this tab showed is gone: it was closed, or was not kept when the server restarted or "
    "ran out of room. Open its file or a saved project again."
)


def resume(work: Workspace) -> bool:
    """In a new session, return to what the tab showed. False while that must first be asked of the tab."""
    state = st.session_state
    if _SESSION not in state:
        state[_SESSION], state[_RESUMED] = secrets.token_hex(8), False
        state[_MUST_ANSWER] = bool(work.browser.cookie) and len(work.shelf.items) > 1
    answer = state.get(_KEY, {}).get("shown")
    if not state[_RESUMED] and answer and answer["session"] == state[_SESSION]:
        state[_RESUMED] = True
        if item := work.shelf.find(answer["id"]):
            work.switch(item)
        elif answer["id"]:
            work.notices.append(_LOST)
    return bool(state[_RESUMED] or not state[_MUST_ANSWER])


def link(work: Workspace, is_known: bool) -> None:
    data = {
        "session": st.session_state[_SESSION],
        "run": secrets.token_hex(4),
        "asks": not is_known,
        "id": work.item.id if work.analysis.source else "",
        "version": work.version,
    }
    _mount(key=_KEY, data=data, on_shown_change=lambda: None, on_refresh_change=lambda: None)
