"""The Search tab: the best model, the ranked candidates and the map around the best."""

from typing import Any

import pandas as pd
import streamlit as st

from components import controls, navigation, text
from components.chart import Click, chart
from components.compare.pinning import pin_button
from components.compare.tables import NO_CRITERIA, ROW_HEIGHT, criteria_columns, finite, greyed
from components.on_request import on_request
from components.workspace import Workspace
from lagscope.caching import cached
from lagscope.figures.compare import order_map
from lagscope.forecasting.pins import Pin
from lagscope.selection.criteria import CRITERIA, TIE
from lagscope.selection.family import family_label, is_huge
from lagscope.selection.search import Ranking

_MOST_ROWS = 14
_TABLE = "_ranking_table"
_around_best = cached(Ranking.around_best)


def show(work: Workspace) -> None:
    verdict = st.container(horizontal=True, vertical_alignment="center")
    left, right = st.columns([67, 33])
    with left:
        table = st.container()
        with st.container(horizontal=True, vertical_alignment="center"):
            controls.criterion_picker(label_visibility="collapsed")
            controls.setting(
                st.toggle,
                "Try every order",
                "search.exhaustive",
                help="The usual search steps from model to better model. This one screens every p and q up "
                "to 5 with every P and Q up to 2. It is slower, and tends to find larger models.",
            )
            st.page_link(navigation.page("stationarity"), label="Change the transform, d or D")
    result = work.ranking
    with verdict:
        _verdict(work, result)
    with table:
        _table(work, result)
    if not result.best.is_exact:
        with right:
            _map(work, result)


def _verdict(work: Workspace, result: Ranking) -> None:
    best, choices = result.best.spec, work.analysis.choices
    chosen = any(
        choice is not None for choice in (choices.transform, choices.d, *(s.D for s in choices.seasons))
    )
    basis = f"{family_label(best)}, {'as set' if chosen else 'as suggested'}"
    regressors = " Every model has the same regressors and findings." if work.plan.terms else ""
    st.markdown(
        f"**Best: {text.markdown(best.label)}**  \n{text.markdown(result.verdict)}  \n"
        f":small[:gray[Searched with {basis}.{regressors}]]",
        width="stretch",
    )
    if work.spec == best:
        st.page_link(navigation.page("model"), label="Check it")
        st.page_link(navigation.page("forecast"), label="Forecast with it")
    else:
        st.button("Use the best", key="use_best", type="primary", on_click=work.use, args=(best,))
    pin_button(work, "pin_from_search", Pin(best, work.plan))


def _table(work: Workspace, result: Ranking) -> None:
    specs = [candidate.fit.spec for candidate in result.candidates]
    # A model from elsewhere gives a new key, which drops the selection so that its row can be clicked again.
    # One from the table does not, or an arrow key would lose the focus.
    shown_for, count = st.session_state.get(_TABLE, (None, 0))
    count += shown_for != (work.revision, work.spec)
    st.session_state[_TABLE], key = ((work.revision, work.spec), count), f"ranking {count}"

    def load() -> None:
        for row, _ in st.session_state[key].selection.cells:
            work.use(specs[row])
            st.session_state[_TABLE] = (work.revision, specs[row]), count

    table = finite(result.table).assign(
        model=[f"● {spec.short_label}" if spec == work.spec else spec.short_label for spec in specs]
    )
    table["residuals"] = table["passed_over"].where(table["passed_over"] != "", table["residuals"])
    shown = table[
        ["model", *dict.fromkeys([result.criterion, "delta", "residuals", *CRITERIA]), "passed_over"]
    ]
    st.dataframe(
        shown.style.apply(_greyed_if_passed_over, axis=1),
        key=key,
        on_select=load,
        selection_mode="single-cell",
        hide_index=True,
        placeholder="–",
        row_height=ROW_HEIGHT,
        height="content" if len(table) <= _MOST_ROWS else ROW_HEIGHT * (_MOST_ROWS + 1),
        column_config={
            **criteria_columns(CRITERIA[result.criterion]),
            "passed_over": None,
            "residuals": st.column_config.TextColumn(
                "Residuals, or flaw",
                help="White noise means that no pattern is left. A fit with a root at one, or with roots "
                "that cancel, can score well but stands for a simpler model.",
            ),
        },
    )
    st.caption(
        "Click a row or a cell of the map to put that model on the sliders; ● marks the one there now."
        + (NO_CRITERIA if result.best.is_exact else "")
    )


def _greyed_if_passed_over(row: pd.Series) -> list[str]:
    return [greyed() if row["passed_over"] else ""] * len(row)


def _map(work: Workspace, result: Ranking) -> None:
    best = result.best
    names = ["p × q", *(f"P × {best.spec.order_name('Q', place)}" for place in range(len(best.spec.seasons)))]
    factor = 0
    if best.spec.seasons:
        options: dict[str, Any] = {"default": names[0], "required": True, "label_visibility": "collapsed"}
        factor = names.index(st.segmented_control("Map of", names, key="map_of", **options))
    at_once = not is_huge(best.series, best.spec.longest_period)
    cells = on_request("Mapping", "Draw the map", _around_best, result, factor, at_once=at_once)
    if not cells:
        return

    def load(click: Click) -> None:
        if click.custom is not None:
            work.use(cells[click.custom].fit.spec)

    chart(order_map(result, cells, factor, work.spec), "order_map", on_click=load, revision=factor)
    lowest = min((result.delta(cell.fit) for cell in cells if not cell.passed_over), default=0.0)
    beyond = " The stepwise search stopped short of a lower cell: try every order." if lowest < -TIE else ""
    st.caption(
        f"{CRITERIA[result.criterion]} less the best's, with its other orders kept. "
        f"Brackets mark fits passed over. Arrow keys and Enter work too.{beyond}"
    )
