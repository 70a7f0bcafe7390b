"""What a report is made of, and its HTML."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from importlib.resources import files
from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lagscope.errors import LagscopeError
from lagscope.figures import arrangement
from lagscope.figures.base import Figure
from lagscope.figures.encoding import to_json
from lagscope.formatting import number
from lagscope.model.checks import Check


@dataclass(frozen=True)
class Text:
    """`lead` comes first, in bold. The style is one of the template's classes: note, warning or equation."""

    text: str
    lead: str = ""
    style: str = ""


@dataclass(frozen=True)
class Table:
    """Of text. `figures` says of each column whether it is aligned as numbers are."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: Sequence[bool]

    @classmethod
    def of(cls, title: str, table: pd.DataFrame, columns: dict[str, tuple[str, str]]) -> Table:
        """`columns` gives each column's heading and its number format, which is empty for text."""
        headings, styles = zip(*columns.values(), strict=True)
        rows = [
            [number(cell, style) if style else str(cell) for cell, style in zip(row, styles, strict=True)]
            for row in table[list(columns)].itertuples(index=False)
        ]
        return cls(title, headings, rows, list(map(bool, styles)))


Block = Text | Table | Figure | Check


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block] = field(default_factory=list)

    @classmethod
    def of(cls, title: str, *parts: Callable[[], Iterator[Block]]) -> Section:
        """As on a page, a part that the data cannot support ends with the reason, and the rest goes on."""
        section = cls(title)
        for part in parts:
            try:
                section.blocks.extend(part())
            except LagscopeError as error:
                section.blocks.append(Text(str(error), style="warning"))
        return section


def render(title: str, file_name: str, summary: Section, sections: Sequence[Section]) -> bytes:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    templates.filters.update(kind=lambda block: type(block).__name__, figure_json=to_json)
    has_figures = any(isinstance(block, Figure) for each in (summary, *sections) for block in each.blocks)
    plotly = files("plotly") / "package_data" / "plotly.min.js"
    page = templates.get_template("report.html.jinja").render(
        title=title,
        file_name=file_name,
        today=date.today().isoformat(),
        summary=summary,
        sections=sections,
        arrangement=arrangement.SCRIPT,
        plotly=plotly.read_text(encoding="utf-8") if has_figures else "",
    )
    return page.encode()
