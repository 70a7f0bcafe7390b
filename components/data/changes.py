"""Changes to the reading options. One that would leave the file unreadable is refused, with the reason."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from components import controls, jobs, workspace
from lagscope.project.analysis import reading_of
from lagscope.reading.reader import Ambiguity, ReadOptions

_COLUMNS = ("date", "value", "series_by", "select")
_PLACES = ("since", "until", "masked", "resample")
# What an option makes stale: names of columns belong to one table, and places to one calendar.
_OUTDATED = {
    "encoding": _COLUMNS,
    "separator": (*_COLUMNS, "header_row"),
    "header_row": (*_COLUMNS, "last_row", "layout"),
    "layout": _COLUMNS,
    "date": ("frequency", "start", "repeats", "series_by", "select", *_PLACES),
    "start": _PLACES,
    "series_by": ("select",),
    "value": ("missing_codes", "repeats"),
    "select": ("repeats",),
    "frequency": ("resample",),
}


def change(is_step: bool = False, **fields: Any) -> None:
    """A change that `is_step` may be the first of several, so it is made even if it gives no series yet."""
    work = workspace.current()
    source, before = work.analysis.source, work.analysis.read_options
    # A sheet that comes with other fields is the one on show, and only keeps them from choosing another.
    before = ReadOptions() if fields.keys() == {"sheet"} else before
    used = workspace.used_by(work.analysis)
    changed = [name for name in fields if fields[name] != getattr(used or before, name)]
    stale = {name: getattr(ReadOptions(), name) for field in changed for name in _OUTDATED.get(field, ())}
    options = replace(before, **stale | fields)
    if used and not is_step:
        with suppress(Ambiguity):
            jobs.run("Reading the file", reading_of, source, options)
    work.set("read_options", options)


def option(
    widget: Callable[..., Any], label: str, name: str, *args: Any, shown: Any, **settings: Any
) -> None:
    """A widget for one option, marked while that is still the reader's guess. An empty box leaves it open."""
    chosen = workspace.current().analysis.read_options

    def store(new: Any) -> None:
        given = new.strip() if widget is st.text_input else new
        change(**{name: getattr(chosen.updated({name: None if given == "" else given}), name)})

    label = controls.marked(label, getattr(chosen, name) is None and shown not in (None, ""))
    controls.bind(widget, label, *args, key=f"read_{name}", value=shown, store=store, **settings)


def choice(label: str, name: str, words: Mapping[Any, str], shown: Any, **settings: Any) -> None:
    """A select box of the values in `words`, and of the one shown if it is not among them."""
    values = list(dict.fromkeys([*words, shown] if shown is not None else words))
    settings = {"placeholder": "Automatic", "format_func": lambda value: words.get(value, value)} | settings
    option(st.selectbox, label, name, values, shown=shown, **settings)
