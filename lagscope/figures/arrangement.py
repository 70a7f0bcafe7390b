"""A figure's layout for each width, so that no figure has to know the screen.

Plotly places panels in fractions of the figure, but their labels take a fixed number of pixels.
"""

import html
import textwrap
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from lagscope.figures.base import TEMPLATE, Figure, Json, axis_title

# Each arrangement serves the frames from its own width, in pixels, up to the one before.
WIDTHS = (800, 620, 480, 340)
SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_THUMBNAIL_HEIGHT = 150
_LABELS_ACROSS, _LABELS_BELOW, _SMALL_GAP = 62, 60, 14
_TITLE_LINE, _TITLE_LETTER = 18, 6.2
_PHONE_AXIS_LETTERS = 22
_STACKED_HEIGHTS = (90, 170)


@dataclass(frozen=True)
class _Panel:
    suffix: str
    x: Json
    y: Json

    @property
    def across(self) -> tuple[float, float]:
        return self.x["domain"]

    @property
    def up(self) -> tuple[float, float]:
        return self.y["domain"]


def arrangements(figure: Figure) -> list[Json]:
    """For each of `WIDTHS`, the entries that replace those of the figure's layout."""
    if figure.height < _THUMBNAIL_HEIGHT:
        return [{} for _ in WIDTHS]
    panels = [
        _Panel(name.removeprefix("xaxis"), x, figure.layout[name.replace("x", "y", 1)])
        for name, x in figure.layout.items()
        if name.startswith("xaxis") and "domain" in x
    ]
    panels.sort(key=lambda panel: (-panel.up[1], panel.across[0]))
    return [_arranged(figure, panels, width) for width in WIDTHS]


def _arranged(figure: Figure, panels: list[_Panel], width: int) -> Json:
    margin = TEMPLATE["layout"]["margin"] | figure.layout.get("margin", {})
    inner_width, inner_height = width - margin["l"] - margin["r"], figure.height - margin["t"] - margin["b"]
    rows = [list(row) for _, row in groupby(panels, lambda panel: panel.up)]
    is_phone = width == WIDTHS[-1]
    is_stacked = is_phone and len(rows) < len(panels)
    notes, lines = _titles(figure, panels, inner_width, is_stacked)
    changes: Json = {"annotations": notes} if notes else {}
    if is_stacked:
        axes, inner_height = _stacked(panels, inner_height, lines)
        changes |= axes
    else:
        for row in rows:
            changes |= _parted(row, inner_width)
    title_room = _TITLE_LINE * max(
        (lines.get(panel.suffix, 0) for row in rows[:1] for panel in row), default=0
    )
    if title_room + _SMALL_GAP / 2 > margin["t"]:
        margin = changes["margin"] = margin | {"t": title_room + _SMALL_GAP / 2}
    legend = figure.layout.get("legend", {})
    if is_phone and legend.get("orientation") == "v":
        legend, changes["margin"] = {}, margin | {"t": TEMPLATE["layout"]["margin"]["t"], "r": _SMALL_GAP}
    if is_phone:
        first: Json = changes.get("yaxis") or figure.layout.get("yaxis", {})
        if "title" in first:
            title = axis_title(html.unescape(first["title"]["text"]), _PHONE_AXIS_LETTERS)
            changes["yaxis"] = first | {"title": title}
        # Starting left of the axis lets a legend use the whole width.
        legend = legend | {"x": -margin["l"] / inner_width, "xanchor": "left", "font": {"size": 11}}
    if title_room:
        legend = legend | {"y": 1 + (title_room + 4) / inner_height}
    if is_stacked:
        changes["height"] = round(inner_height + margin["t"] + margin["b"] + 3 * _TITLE_LINE)
    return changes | {"legend": legend}


def _titles(
    figure: Figure, panels: list[_Panel], inner_width: float, is_stacked: bool
) -> tuple[list[Json], dict[str, int]]:
    """The annotations with each panel's title wrapped to its width, and the lines of each title."""
    shares = {f"x{panel.suffix} domain": panel.across[1] - panel.across[0] for panel in panels}
    notes, lines = [], {}
    for note in figure.layout.get("annotations", ()):
        if note.get("name") == "title" and note["xref"] in shares:
            letters = int(inner_width * (1 if is_stacked else shares[note["xref"]]) / _TITLE_LETTER)
            words = note["text"].removeprefix("<b>").removesuffix("</b>")
            parts = textwrap.wrap(words, letters, break_long_words=False, max_lines=3, placeholder=" …")
            lines[note["xref"].removeprefix("x").removesuffix(" domain")] = len(parts)
            note = note | {"text": f"<b>{'<br>'.join(parts)}</b>", "align": "left"}
        notes.append(note)
    return notes, lines


def _parted(row: list[_Panel], inner_width: float) -> Json:
    """A pair with room between them for the labels of the second."""
    if len(row) != 2 or row[1].y.get("showticklabels") is False:
        return {}
    left, right = row
    lack = (_LABELS_ACROSS / inner_width - (right.across[0] - left.across[1])) / 2
    if lack <= 0:
        return {}
    return {
        f"xaxis{left.suffix}": left.x | {"domain": (left.across[0], left.across[1] - lack)},
        f"xaxis{right.suffix}": right.x | {"domain": (right.across[0] + lack, right.across[1])},
    }


def _stacked(panels: list[_Panel], inner_height: float, title_lines: dict[str, int]) -> tuple[Json, float]:
    """The axes of the panels one below another, and the pixels that they take."""
    least, most = _STACKED_HEIGHTS
    spans: list[tuple[float, float]] = []
    depth, gap = 0.0, 0
    for panel in panels:
        top = depth + gap + _TITLE_LINE * title_lines.get(panel.suffix, 0) if spans else 0
        depth = top + min(max(inner_height * (panel.up[1] - panel.up[0]), least), most)
        spans.append((top, depth))
        gap = _SMALL_GAP if panel.x.get("showticklabels") is False else _LABELS_BELOW
    axes = {}
    for panel, (top, bottom) in zip(panels, spans, strict=True):
        domain = (1 - bottom / depth, 1 - top / depth)
        axes[f"xaxis{panel.suffix}"] = panel.x | {"domain": (0, 1)}
        axes[f"yaxis{panel.suffix}"] = panel.y | {"domain": domain, "showticklabels": True}
    return axes, depth
