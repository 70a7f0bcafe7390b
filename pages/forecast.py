"""What comes next, given these regressors? How do I take it with me?"""

import streamlit as st

from components import guard, regressors
from components.forecast import view
from components.forecast.results import current_outlook
from components.regressors import effects, scenarios
from lagscope.regressors.future import MissingFuture

work = guard.with_data()
st.title("Forecast")
toolbar = st.container(horizontal=True, vertical_alignment="bottom")
with toolbar:
    view.horizon_input(work)
    point_place = st.container(width="content")
    view.blend_switch()
    whole = st.toggle("All history", key="all_history", persist_state="session")
    st.space("stretch")
    regressors.panel()

try:
    outlook = current_outlook(work)
except MissingFuture as missing:
    view.without_future(work, missing)
else:
    if outlook.skewed:
        with point_place:
            view.point_picker(work)
    with toolbar:
        view.download(outlook)
    view.fan(work, outlook, whole)
    with st.container():
        view.verdict(work, outlook)

    sections = {
        "Table": lambda: view.table(outlook),
        "Totals": lambda: view.totals(work, outlook),
        "Scenarios": lambda: scenarios.show(work),
        "Effects": lambda: effects.show(work, "page"),
    }
    for tab, show in zip(
        st.tabs(list(sections), key="forecast_tab", on_change="rerun"), sections.values(), strict=True
    ):
        if tab.open:
            with tab, guard.sentences():
                show()
