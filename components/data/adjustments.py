"""Trim the series, resample it, or treat a stretch of it as missing."""

import streamlit as st

from components import guard, text
from components.data.changes import change, choice, option
from components.data.guesses import RULES
from lagscope.errors import DataError
from lagscope.reading.reader import Reading
from lagscope.series.spacing import coarser_than


def show(reading: Reading) -> None:
    trim, resample, mask = st.columns(3, gap="medium")
    with trim:
        _trim(reading)
    with resample:
        _resample(reading)
    with mask:
        _mask(reading)


def _ends(reading: Reading) -> list[str]:
    return [reading.series.label(date) for date in reading.series.data.index[[0, -1]]]


def _trim(reading: Reading) -> None:
    st.markdown(
        "**Keep a range**", help="A year, a month or a day: 2020, Mar 2020 or 2020-03-15. Both ends count."
    )
    with st.container(horizontal=True):
        for label, name, end in zip(("From", "To"), ("since", "until"), _ends(reading), strict=True):
            option(st.text_input, label, name, shown=getattr(reading.used, name) or "", placeholder=end)


def _resample(reading: Reading) -> None:
    used = reading.used
    st.markdown("**Make it coarser**", help="Add up amounts such as sales. Average levels such as prices.")
    coarser = coarser_than(used.frequency) if used.frequency and reading.series.step else []
    with st.container(horizontal=True):
        words = {"": "As it is"} | {name: name.capitalize() for name in coarser}
        choice("Resample to", "resample", words, used.resample or "", disabled=not coarser)
        choice("Rule", "resample_by", RULES, used.resample_by, disabled=not used.resample)
    if used.resample:
        option(st.checkbox, "Keep partly covered end periods", "keep_partial", shown=used.keep_partial)
    if used.resample and used.resample_by == "sum":
        option(st.checkbox, "Gaps add nothing, and weeks stay whole", "raw_sums", shown=used.raw_sums)


def _mask(reading: Reading) -> None:
    stretches = reading.used.masked
    st.markdown(
        "**Treat as missing**", help="For a closure or a stock-out. The model then ignores those values."
    )

    def add() -> None:
        since, until = st.session_state.mask_since.strip(), st.session_state.mask_until.strip()
        if not since:
            raise DataError("No stretch was given. Type its first date, and its last if it has several.")
        change(masked=(*stretches, (since, until or since)))

    with (
        st.form("mask", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input("First", key="mask_since", placeholder=_ends(reading)[0])
        st.text_input("Last", key="mask_until")
        st.form_submit_button("Add", on_click=guard.safely(add, "mask"))
    guard.refusal("mask")
    for position, stretch in enumerate(stretches):
        guard.button(
            f"Restore {text.markdown(' to '.join(dict.fromkeys(stretch)))}",
            key=f"restore_{position}",
            icon=":material/undo:",
            type="tertiary",
            on_click=change,
            kwargs={"masked": stretches[:position] + stretches[position + 1 :]},
        )
