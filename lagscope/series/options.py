"""A file, and the choices that say how to read it."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from lagscope.errors import DataError

DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal[".", ","]
Rule = Literal["sum", "mean", "first", "last", "count"]
EmptyPeriods = Literal["gaps", "zeros"]


@dataclass(frozen=True)
class Source:
    """The bytes of a file, or of cells pasted from a spreadsheet."""

    name: str
    content: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the reader. docs/files.md describes each option."""

    # Where the table is
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    # How its cells are spelled
    date: tuple[str, ...] | None = None
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    # Which series is meant
    value: str | None = None
    series_by: tuple[str, ...] | None = None
    select: str | None = None
    missing_codes: tuple[float, ...] | None = None
    # Its calendar
    frequency: str | None = None
    start: str | None = None
    repeats: Rule | None = None
    empty: EmptyPeriods = "gaps"
    # Adjustments
    since: str | None = None
    until: str | None = None
    masked: tuple[tuple[str, str], ...] = ()
    resample: str | None = None
    resample_by: Rule = "sum"
    keep_partial: bool = False


@dataclass(frozen=True)
class Answer:
    label: str
    value: str


class Ambiguity(DataError):
    """A file with several possible readings. Setting `option` to an answer's value settles it."""

    def __init__(self, question: str, option: str, answers: tuple[Answer, ...]) -> None:
        super().__init__(question, option, answers)
        self.question, self.option, self.answers = question, option, answers

    def __str__(self) -> str:
        remedies = " or ".join(
            f"{self.option}={answer.value!r} for {answer.label}" for answer in self.answers
        )
        return f"{self.question} Pass {remedies}."
