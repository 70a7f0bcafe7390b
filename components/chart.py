"""The one way to show a figure."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

from components import workspace
from components.server import PLOTLY_FILE
from lagscope.figures import arrangement
from lagscope.figures.base import Figure
from lagscope.figures.encoding import to_json
from lagscope.figures.thinning import is_long

_SCRIPTS = (Path(__file__).with_name(f"{name}.js") for name in ("chart", "chart_keys"))
_GLUE = "".join(path.read_text(encoding="utf-8") for path in _SCRIPTS).replace("PLOTLY_FILE", PLOTLY_FILE)
# Plotly puts its styles in the document's head, where a shadow root would not see them.
_mount = st.components.v2.component("lagscope_chart", js=_GLUE + arrangement.SCRIPT, isolate_styles=False)


@dataclass(frozen=True)
class Click:
    """A clicked bar or marker. Dates come as text, `trace` is a position, `custom` the point's customdata."""

    x: Any
    y: Any
    trace: int
    custom: Any


def preload() -> None:
    """Have the browser load plotly.js while the user is still choosing a file."""
    _mount(key="preload", data=b"")


def chart(
    figure: Figure, key: str, on_click: Callable[[Click], object] | None = None, revision: object = None
) -> None:
    """Draw in place. The zoom stays until the series or `revision` changes. `on_click` is a callback."""
    work = workspace.current()
    stamp = f"{work.revision} {revision}"
    view = st.session_state.get(key, {}).get("view")
    views = view["ranges"] if view and view["revision"] == stamp else None
    thinned = any(map(is_long, figure.traces))
    data = to_json(
        figure, views, revision=stamp, thinned=thinned, clickable=on_click is not None, turn=work.turn
    )

    def clicked() -> None:
        if on_click and (point := st.session_state[key].get("click")):
            on_click(Click(point.get("x"), point.get("y"), point["trace"], point["custom"]))

    _mount(
        key=key,
        data=data.encode(),
        height=figure.height,
        on_view_change=lambda: None,
        on_click_change=clicked,
    )
