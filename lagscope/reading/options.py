"""A file, and the choices that say how to read it."""

import hashlib
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal, get_args

from lagscope.errors import DataError

DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal[".", ","]
Rule = Literal["sum", "mean", "first", "last", "count"]
EmptyPeriods = Literal["gaps", "zeros", "unsold"]
Direction = Literal["down", "across", "wrapped"]
OddCells = Literal["missing", "digits"]
Unsure = Literal["ask", "read"]

_LISTED = {"date_order": DateOrder, "decimal": DecimalMark, "repeats": Rule, "resample_by": Rule}
_LISTED |= {"empty": EmptyPeriods, "layout": Direction, "odd_cells": OddCells, "unsure": Unsure}
_TEXTS = {"sheet", "value", "select", "frequency", "resample", "start", "since", "until"}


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
    last_row: int | None = None
    layout: Direction | None = None
    # How its cells are spelled
    date: tuple[str, ...] | None = None
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    odd_cells: OddCells | None = None
    # Which series is meant
    value: str | None = None
    series_by: tuple[str, ...] | None = None
    select: str | None = None
    missing_codes: tuple[float, ...] | None = None
    # Its calendar
    frequency: str | None = None
    start: str | None = None
    local_clock: bool = True
    repeats: Rule | None = None
    empty: EmptyPeriods | None = None
    # Adjustments
    since: str | None = None
    until: str | None = None
    masked: tuple[tuple[str, str], ...] = ()
    resample: str | None = None
    resample_by: Rule = "sum"
    keep_partial: bool = False
    raw_sums: bool = False
    # Whether a reading that fails a check is a question, or is taken with a note
    unsure: Unsure = "ask"

    def __post_init__(self) -> None:
        for name, kind in _LISTED.items():
            if getattr(self, name) not in (None, *get_args(kind)):
                allowed = ", ".join(map(repr, get_args(kind)))
                raise DataError(f"{name} cannot be {getattr(self, name)!r}. Use one of {allowed}.")

    @classmethod
    def of(cls, **given: Any) -> ReadOptions:
        """From keywords as callers write them: one name for a tuple of names, a number for a label."""
        names = [option.name for option in fields(cls)]
        if unknown := given.keys() - set(names):
            raise DataError(f"{min(unknown)!r} is not a reading option. Use {', '.join(names)}.")
        options = {name: value for name, value in given.items() if value is not None}
        try:
            for name in options.keys() & _TEXTS:
                options[name] = str(options[name])
            for name in options.keys() & {"date", "series_by", "missing_codes"}:
                items = [options[name]] if isinstance(options[name], str | int | float) else options[name]
                options[name] = tuple(map(float if name == "missing_codes" else str, items))
            options["masked"] = tuple((str(since), str(until)) for since, until in options.get("masked", ()))
        except TypeError, ValueError:
            raise DataError(
                "Give date and series_by as names, missing_codes as numbers, and masked as pairs of dates."
            ) from None
        return cls(**options)

    def updated(self, given: dict[str, Any]) -> ReadOptions:
        return self.of(**vars(self) | given)


class Ambiguity(DataError):
    """A file with several possible readings. `answers` says what each value of `option` would mean."""

    def __init__(self, question: str, option: str, answers: dict[str, str]) -> None:
        super().__init__(question, option, answers)
        self.question, self.option, self.answers = question, option, answers

    def remedies(self, setting: str) -> str:
        """`setting` is the format in which the caller writes an option and its value."""
        pairs = self.answers.items()
        return " or ".join(f"{setting.format(self.option, value)} for {meaning}" for value, meaning in pairs)

    def __str__(self) -> str:
        return f"{self.question} Pass {self.remedies('{}={!r}')}."


def ask(options: ReadOptions, notes: list[str], finding: str, option: str, answers: dict[str, str]) -> None:
    """A failed check is a question, or a note if the reading is taken as it is."""
    if options.unsure == "ask":
        raise Ambiguity(f"{finding} How should the file be read?", option, answers)
    notes.append(finding)
