"""The models tried so far, each one button from the sliders."""

from html import escape
from math import nan

import streamlit as st

from components.model import readouts
from components.shelf import Tried
from components.workspace import Workspace
from lagscope.forecasting.pins import Pin
from lagscope.formatting import number, signed
from lagscope.selection.criteria import CRITERIA, Criterion


def show(work: Workspace, is_fitted: bool) -> None:
    """`is_fitted` says that the newest entry is the model on the sliders."""
    newest_first, criterion = work.trail[::-1], work.analysis.search.criterion
    if not newest_first:
        st.write("No model has been fitted yet.")
        return
    rows = "".join(
        _row(tried, newest_first[0], criterion, None if is_fitted and not place else place)
        for place, tried in enumerate(newest_first)
    )
    headings = ["Model", *readouts.CRITERIA, "Δ", ""]
    st.caption(
        f"Newest first, and Δ is the {CRITERIA[criterion]} less the newest's. "
        "Lower is better, but only between models with the same transform, d and D."
    )
    readouts.show(
        "model_trail",
        readouts.table(headings, rows),
        lambda place: work.use(newest_first[place].spec, newest_first[place].plan),
    )


def _row(tried: Tried, newest: Tried, criterion: Criterion, place: int | None) -> str:
    label = escape(Pin(tried.spec, tried.plan).label)
    change = getattr(tried, criterion) - getattr(newest, criterion) if tried.basis == newest.basis else nan
    button = f'<button value="{place}" aria-label="Restore {label}">Restore</button>'
    figures = [number(getattr(tried, name)) for name in readouts.CRITERIA.values()]
    return readouts.row([label, *figures, signed(change), "On the sliders" if place is None else button])
