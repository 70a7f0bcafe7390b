"""Which candidate forecasts best?"""

import streamlit as st

from components import guard
from components.compare import backtests, blending, finding, pinned, ranking

work = guard.with_data()
st.title("Compare")
sections = {
    finding.SEARCH_TAB: ranking.show,
    "Pinned models": pinned.show,
    "Backtest": backtests.show,
    "Blend": blending.show,
}
for tab, show in zip(
    st.tabs(list(sections), key=finding.TAB, on_change="rerun"), sections.values(), strict=True
):
    if tab.open:
        with tab, guard.sentences():
            show(work)
