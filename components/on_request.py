"""Long work that the user can start and stop."""

from typing import Any

import streamlit as st

from components import jobs
from lagscope.caching import cached, call_key


def on_request[T](
    label: str,
    button: str,
    function: cached[..., T],
    *args: Any,
    at_once: bool = True,
    lasts: bool = False,
    why: str = "",
) -> T | None:
    """The result, or None while it waits behind a button: unless `at_once`, and after a Stop."""
    answers: dict[str, tuple[int, bool]] = st.session_state.setdefault("asked", {})
    key = call_key(args, {})
    question, is_wanted = answers.get(label, (None, at_once))
    place = st.empty()

    def answer(wanted: bool) -> None:
        answers[label] = hash(key), wanted

    if key in function or (is_wanted if question == hash(key) else at_once):
        return jobs.run(label, function, *args, place=place, on_stop=lambda: answer(False), lasts=lasts)
    if lasts:
        jobs.cancel(function)
    with place.container(horizontal=True, vertical_alignment="center"):
        st.button(button, key=f"start {label}", icon=":material/play_arrow:", on_click=answer, args=(True,))
        st.caption(
            "Stopped." if question == hash(key) else why or "This takes a while on a series this size."
        )
    return None
