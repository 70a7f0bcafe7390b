"""The figure type, the palette and the pieces that figures are built from.

Traces and layouts are plain Plotly JSON (https://plotly.com/javascript/reference/) holding NumPy or pandas
arrays: `plotly.graph_objects` validates every property, which costs more than a fit does.
"""

import colorsys
import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

Json = dict[str, Any]

# After Okabe and Ito's colour-blind-safe set, in middle tones that show on both white and near-black.
BLUE = "#2f80c8"
ORANGE = "#e08e00"
GREEN = "#009e73"
RED = "#d55e00"
PURPLE = "#cc79a7"
SKY = "#56b4e9"
GREY = "#8a8f98"
PALETTE = (BLUE, ORANGE, GREEN, PURPLE, SKY, RED)
ACTUAL, FITTED, FORECAST, ALERT, MUTED = BLUE, ORANGE, GREEN, RED, GREY
_FURTHER_COLORS = ("#7e62d9", "#9c6b3c", "#8fa31e", "#d6336c", "#17b8be")
_GOLDEN_TURN = 0.381966

LONGEST_TITLE = 32
DEFAULT_HEIGHT = 320
_RULE = "rgba(138,143,152,0.5)"
_AXIS = {
    "automargin": True,
    "gridcolor": "rgba(138,143,152,0.16)",
    "linecolor": _RULE,
    "zeroline": False,
    "zerolinecolor": _RULE,
    "exponentformat": "SI",
    "minexponent": 6,
    "separatethousands": True,
    "title": {"standoff": 6, "font": {"size": 12}},
}
# Backgrounds are clear and text takes the page's colour, so one figure serves both themes.
TEMPLATE: Json = {
    "layout": {
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "colorway": PALETTE,
        "margin": {"l": 56, "r": 12, "t": 28, "b": 40},
        "title": {"x": 0, "xref": "paper", "font": {"size": 13}},
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        "hoverlabel": {"namelength": -1},
        "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": GREY, "activecolor": BLUE, "orientation": "v"},
        "xaxis": _AXIS | {"showgrid": False, "showline": True, "separatethousands": False},
        "yaxis": _AXIS | {"hoverformat": ",.6~r"},
    }
}


@dataclass(frozen=True, eq=False)
class Figure:
    traces: Sequence[Json]
    layout: Json = field(default_factory=dict)
    height: int = DEFAULT_HEIGHT


def colors(*taken: str) -> Iterator[str]:
    """A colour for each line of a chart, however many: the palette, then ever new hues."""
    hues = (colorsys.hls_to_rgb(turn * _GOLDEN_TURN % 1, 0.42 + turn % 3 / 10, 0.5) for turn in count())
    made = ("#" + bytes(round(255 * part) for part in hue).hex() for hue in hues)
    return (color for color in chain(PALETTE, _FURTHER_COLORS, made) if color not in taken)


def translucent(color: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def axis(title: object = "", **options: Any) -> Json:
    """An axis. Like trace names below, its title is escaped here, and it is cut to fit a panel."""
    return {"title": axis_title(str(title), LONGEST_TITLE), **options}


def axis_title(words: str, letters: int) -> Json:
    return {"text": escaped(words if len(words) <= letters else words[: letters - 1] + "…")}


def line(
    x: Any, y: Any, name: object, color: str = ACTUAL, width: float = 1.6, dash: str = "solid", **options: Any
) -> Json:
    style = {"color": color, "width": width, "dash": dash}
    return _trace("scatter", x, y, name) | {"mode": "lines", "line": style, **options}


def markers(
    x: Any, y: Any, name: object, color: Any = ACTUAL, size: Any = 6, symbol: Any = "circle", **options: Any
) -> Json:
    style = {"color": color, "size": size, "symbol": symbol}
    return _trace("scatter", x, y, name) | {"mode": "markers", "marker": style, **options}


def bars(x: Any, y: Any, name: object, color: Any = ACTUAL, **options: Any) -> Json:
    return _trace("bar", x, y, name) | {"marker": {"color": color, "line": {"width": 0}}, **options}


def band(
    x: Any, lower: Any, upper: Any, name: object, color: str = FORECAST, opacity: float = 0.2, **options: Any
) -> list[Json]:
    """The two traces of a shaded band, with one entry in the legend."""
    shared = {"legendgroup": escaped(name), **options}
    fill = {"fill": "tonexty", "fillcolor": translucent(color, opacity)}
    return [
        line(x, lower, name, color, width=0) | shared | {"showlegend": False},
        line(x, upper, name, color, width=0) | fill | shared,
    ]


def horizontal_rule(y: float, panel: int = 1, color: str = MUTED, dash: str = "dot") -> Json:
    """A shape for layout["shapes"], across one panel."""
    refs = on_panel(panel)
    ends = {"xref": f"{refs['xaxis']} domain", "x0": 0, "x1": 1, "yref": refs["yaxis"], "y0": y, "y1": y}
    return {"type": "line", "line": {"color": color, "width": 1, "dash": dash}, **ends}


def vertical_rule(x: Any, color: str = MUTED, dash: str = "dot") -> Json:
    ends = {"xref": "x", "x0": x, "x1": x, "yref": "y domain", "y0": 0, "y1": 1}
    return horizontal_rule(0, color=color, dash=dash) | ends


def on_panel(panel: int) -> Json:
    """Options that put a trace on a panel, counted from 1: `line(x, y, "Name", **on_panel(2))`."""
    return {"xaxis": f"x{_suffix(panel)}", "yaxis": f"y{_suffix(panel)}"}


def panel_axes(
    panel: int, x: Json, y: Json, across: tuple[float, float] = (0, 1), up: tuple[float, float] = (0, 1)
) -> Json:
    """The layout entries of one panel, which covers the given fractions of the figure."""
    refs = on_panel(panel)
    return {
        f"xaxis{_suffix(panel)}": {"domain": across, "anchor": refs["yaxis"], **x},
        f"yaxis{_suffix(panel)}": {"domain": up, "anchor": refs["xaxis"], **y},
    }


def panel_title(title: object, panel: int = 1) -> Json:
    """An entry for layout["annotations"], above a panel's left corner."""
    refs = on_panel(panel)
    place = {"xref": f"{refs['xaxis']} domain", "x": 0, "yref": f"{refs['yaxis']} domain", "y": 1}
    label = f"<b>{escaped(title)}</b>"
    return {
        "name": "title",
        "text": label,
        "showarrow": False,
        "xanchor": "left",
        "yanchor": "bottom",
        **place,
    }


def _suffix(panel: int) -> str:
    return str(panel) if panel > 1 else ""


def _trace(kind: str, x: Any, y: Any, name: object) -> Json:
    return {"type": kind, "x": x, "y": y, "name": escaped(name)}


def escaped(text: object) -> str:
    """A user's text kept as text, for titles, trace names, tick labels and hover templates."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;")
