"""The page for a file that is not read yet: one question, or the reason and the options that may mend it."""

from contextlib import suppress

import streamlit as st

from components import guard, jobs, questions, text
from components.data import guesses, pointing
from components.data.changes import change
from lagscope.caching import cached
from lagscope.errors import LagscopeError
from lagscope.reading.reader import Ambiguity, ReadOptions, Source, glimpse

_glimpse = cached(glimpse)


def show(source: Source, options: ReadOptions, error: LagscopeError) -> None:
    if isinstance(error, Ambiguity):
        questions.ask(error, "answer", guard.safely(lambda value: change(**{error.option: value})))
    else:
        st.error(text.markdown(error), icon=":material/error:")
    found = None
    with suppress(LagscopeError):
        found = jobs.run("Reading the file", _glimpse, source, options)
    if found:
        guesses.sheet(found.sheets, found.sheet)
        pointing.show(source, found, options)
    if not isinstance(error, Ambiguity):
        guesses.spelling(options, is_text=not (found and found.sheets))
        if found and options.date != ():
            guard.button("Read it without dates", "no_dates", change, kwargs={"date": ()})
    guesses.way_back()
