"""The way to the Regressors page, and the ways in which its widgets change the plan."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from components import controls, navigation, workspace
from lagscope.arrays import Array
from lagscope.regressors.plan import Term
from lagscope.regressors.typed import typed_number
from lagscope.regressors.uploaded import value_text

TAB, SEASON = "regressors_tab", "season_length"


def opener(label: str, tab: str = "Files", **options: Any) -> None:
    """A button that leads to a tab of the Regressors page."""
    if st.button(label, **options):
        st.session_state[TAB] = tab
        st.switch_page(navigation.page("regressors"))


def pick(date: str) -> None:
    st.session_state[f"picked {workspace.current().revision}"] = date


def picked() -> str | None:
    return st.session_state.get(f"picked {workspace.current().revision}")


def put(*terms: Term) -> None:
    work = workspace.current()
    work.set("plan", work.analysis.plan.with_terms(*terms))


def _put_field(term: Term, field: str, value: Any) -> None:
    put(replace(term, **{field: value}))


def remove(*names: str) -> None:
    work = workspace.current()
    work.set("plan", work.analysis.plan.without(*names))


def term_setting(
    widget: Callable[..., Any], label: str, term: Term, field: str, *args: Any, **options: Any
) -> None:
    """Tie a widget to one field of a term. A widget's list is the term's tuple; emptied, its default."""

    def store(new: Any) -> None:
        if isinstance(new, list):
            new = tuple(sorted(new or getattr(type(term), field)))
        _put_field(term, field, new)

    value = getattr(term, field)
    shown = list(value) if isinstance(value, tuple) else value
    controls.bind(widget, label, *args, key=f"{field} of {term.name}", value=shown, store=store, **options)


def term_choice(label: str, term: Term, field: str, words: Mapping[Any, str], **options: Any) -> None:
    """A select box of the values in `words`. There "" stands for None, since Escape would choose None."""
    controls.bind(
        st.selectbox,
        label,
        list(words),
        key=f"{field} of {term.name}",
        value=getattr(term, field) or "",
        store=lambda new: _put_field(term, field, new or None),
        format_func=words.get,
        **options,
    )


def number_setting(label: str, term: Term, field: str, usual: Array, **options: Any) -> None:
    """A box for text, since a browser's box for numbers drops the comma of 7,25. Emptied, the default."""

    def store(new: str) -> None:
        value = typed_number(term.name, new, usual) if new.strip() else getattr(type(term), field)
        _put_field(term, field, value)

    shown = "" if (value := getattr(term, field)) is None else value_text(value)
    key = f"{field} of {term.name}, typed"
    controls.bind(st.text_input, label, key=key, value=shown, store=store, width=130, **options)
