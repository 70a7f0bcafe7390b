"""Every series: what comes next for all of them, and which need a look?"""

import streamlit as st

from components import guard
from components.batch import view

view.follow_click()
work = guard.with_data()
st.title("Every series")
recipe = view.settings(work)
if len(recipe.names) == 1:
    st.info("This file holds one series. With a long or wide file, this page forecasts them all at once.")
elif batch := view.batch_on_request(recipe):
    view.verdict(recipe, batch)
    view.table(work, recipe, batch)
