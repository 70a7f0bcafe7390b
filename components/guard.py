"""What stands between a page and bad or missing input."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from components import remedies, text, workspace
from components.workspace import Workspace
from lagscope.errors import LagscopeError
from lagscope.regressors.plan import RegressorError

_REFUSAL = "_refusal"
_REMEDIES = "_remedies"


class NoSeries(Exception):
    """Ends a page that has no series to show. The frame offers a way to get one."""


def with_data() -> Workspace:
    """The workspace, if it holds a series. The first line of every page but Data."""
    work = workspace.current()
    try:
        _ = work.reading
    except LagscopeError:
        raise NoSeries from None
    return work


@contextmanager
def sentences() -> Iterator[None]:
    """Show a LagscopeError as a sentence and go on after the block. Every page runs inside one."""
    try:
        yield
    except LagscopeError as error:
        st.error(text.markdown(error), icon=":material/error:")
        if isinstance(error, RegressorError):
            _offer_remedies(error)


def safely(callback: Callable[..., object], control: str | None = None) -> Callable[..., None]:
    """Wrap a widget's callback, so that its LagscopeError becomes a sentence.

    That stands where `refusal(control)` is called, and otherwise at the top of the page.
    """

    def guarded(*args: Any, **kwargs: Any) -> None:
        try:
            callback(*args, **kwargs)
        except LagscopeError as error:
            st.session_state[_REFUSAL] = control, str(error)

    return guarded


def refusal(control: str) -> None:
    """Call right after a control: says why its change was not made, if it was not."""
    refused, sentence = st.session_state.get(_REFUSAL, (None, ""))
    if refused == control:
        st.container(key="refusal").error(text.markdown(sentence), icon=":material/error:")
        del st.session_state[_REFUSAL]


def button(label: str, key: str, on_click: Callable[..., object], **options: Any) -> None:
    """A button whose LagscopeError is shown beside it."""
    st.button(label, key=key, on_click=safely(on_click, key), **options)
    refusal(key)


@contextmanager
def page(notices: list[str]) -> Iterator[None]:
    """Around a page. Its top holds the notices, and a refusal that no control has shown."""
    st.session_state[_REMEDIES] = 0
    # The place is always taken, or the page below would be rebuilt when a refusal comes and goes.
    place = st.empty()
    if notices:
        place.warning(text.markdown(" ".join(notices)), icon=":material/warning:")
    yield
    if _REFUSAL in st.session_state:
        _, sentence = st.session_state.pop(_REFUSAL)
        place.error(text.markdown(" ".join([sentence, *notices])), icon=":material/error:")


def _offer_remedies(error: RegressorError) -> None:
    # One error can be shown in several places of a page, and each button needs a key of its own.
    row = st.container(horizontal=True)
    for remedy in error.remedies:
        number = st.session_state[_REMEDIES] = st.session_state.get(_REMEDIES, 0) + 1
        change = ("plan", remedy.plan)
        row.button(
            remedies.label(remedy), key=f"remedy {number}", on_click=workspace.current().set, args=change
        )
