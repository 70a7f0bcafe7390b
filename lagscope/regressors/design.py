"""From a plan to the design matrix of the history. `future` carries it on past the last date."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lagscope.errors import DataError
from lagscope.reading.reader import Reading
from lagscope.regressors.bending import Bend, is_bent
from lagscope.regressors.builtin import Columns, columns_of
from lagscope.regressors.days import unlisted_in
from lagscope.regressors.fading import fading_parts, with_decays_estimated
from lagscope.regressors.periods import Periods, describe
from lagscope.regressors.plan import (
    DISRUPTION,
    Column,
    Entry,
    Events,
    Filling,
    Holidays,
    RegressorError,
    RegressorPlan,
    Remedy,
    SetAside,
    SpecialDays,
    Term,
    merged,
    removal,
)
from lagscope.regressors.term_columns import Part, assemble, dummies, is_flag, lead_of, parts_of
from lagscope.regressors.uploaded import NO_LEVEL, Values, values_of, with_gaps_filled
from lagscope.series.timeseries import TimeSeries
from lagscope.series.zones import wall_clock
from lagscope.wording import named

GIVEN_RULES = ("given", "extend", "off")
MAX_COLUMNS = 200
MAX_CELLS = 50_000_000
FILLINGS: tuple[Filling, ...] = ("interpolate", "hold", "zero")

# Just after a disruption a band is wider by this share, which halves in two cycles or so many steps.
UNSETTLED, FEWEST_TO_SETTLE = 1.25, 12


@dataclass(frozen=True, eq=False)
class Design:
    """`given` holds the uploaded columns as in their files; `bases` all terms' columns, without gaps."""

    plan: RegressorPlan
    reading: Reading
    periods: Periods
    given: dict[str, Values] = field(default_factory=dict)
    bases: dict[str, Columns] = field(default_factory=dict)
    parts: tuple[Part, ...] = ()
    notes: tuple[str, ...] = ()
    bends: dict[str, Bend] = field(default_factory=dict)

    @classmethod
    def of(cls, plan: RegressorPlan, reading: Reading) -> Design:
        periods = Periods.of(reading.series, lead_of(plan), 0, plan.week_dates)
        design = cls(plan, reading, periods)
        for term in plan.terms:
            with blamed_on(term, plan):
                design = design._with(term)
        parts = with_decays_estimated(design.parts, design.bases, periods, design.series)
        return replace(design, parts=tuple(part for part in parts if part.name not in plan.dropped))

    @cached_property
    def series(self) -> TimeSeries:
        """What the model is fitted to: the reading's series, with gaps where the plan sets values aside."""
        series, aside = self.reading.series, self.plan.of_type(SetAside)
        if not any(term.stretches for term in aside):
            return series
        return replace(series, data=series.data.mask(self._is_within(*aside)))

    @cached_property
    def unsettled(self) -> float:
        """The factor for a band after a disruption, which leaves only calm years to judge by."""
        stretches = [term for term in self.plan.of_type(SetAside) if term.name.startswith(DISRUPTION)]
        rows = np.flatnonzero(self._is_within(*stretches)) if stretches else np.zeros(0)
        since = len(self.series) - 1 - (rows[-1] if len(rows) else -np.inf)
        return float(1 + UNSETTLED * 0.5 ** (since / max(2 * self.series.period, FEWEST_TO_SETTLE)))

    def _is_within(self, *terms: SetAside) -> np.ndarray:
        dates, index = [*term.stretches for term in terms], self.reading.series.data.index
        firsts, lasts = (self.periods.parse(ends).to_numpy()[:, None] for ends in zip(*dates, strict=True))
        labels = (wall_clock(index) if self.periods.is_dated else index).to_numpy()
        edges = np.zeros(len(index) + 1)
        np.add.at(edges, np.searchsorted(labels, firsts), 1)
        np.add.at(edges, np.searchsorted(labels, lasts, side="right"), -1)
        return np.asarray(edges.cumsum()[:-1] > 0)

    @cached_property
    def matrix(self) -> pd.DataFrame | None:
        """None when there is no regressor."""
        if not self.parts:
            return None
        rows = range(self.periods.lead, len(self.periods))
        return assemble(self.parts, self.bases, self.periods, rows).set_axis(self.reading.series.data.index)

    @property
    def country(self) -> Holidays | None:
        return next(iter(self.plan.of_type(Holidays)), None)

    def is_known(self, term: Column) -> bool:
        """A column whose future is uploaded or typed is a plan, unless the user says otherwise."""
        if term.known is not None:
            return term.known
        is_typed = any(entry.name == term.name for entry in self.plan.typed)
        return term.future in GIVEN_RULES and (self.given[term.name].goes_on or is_typed)

    def bent(self, name: str, columns: Columns, periods: Periods) -> Columns:
        """A term's columns, with those that its bend makes of them."""
        return columns | self.bends[name].columns(columns, periods) if name in self.bends else columns

    def _with(self, term: Term) -> Design:
        given, bends, notes = dict(self.given), dict(self.bends), list(self.notes)
        if isinstance(term, Column):
            given[term.name] = values = values_of(term, self.plan, self.reading, self.periods)
            columns = dummies(term.name, with_gaps_filled(values, term, len(self.periods)))
            notes += [*values.notes, *self._gap_notes(term, values)]
        else:
            columns = columns_of(term, self.periods, self.country)
            notes += self._calendar_notes(term)
        straight, measured = term, self._measured(term, columns)
        if is_bent(term) and measured:
            bend = Bend(term, tuple(measured), self.country).fitted(columns, self.periods, self.series)
            bends[term.name], made = bend, bend.columns(columns, self.periods)
            straight, columns = replace(term, curve="linear"), columns | made
            measured = [name for name, x in made.items() if x[self.periods.history].any()]
            if term.curve == "degrees":
                fitted = ", which was fitted" if term.threshold is None else ""
                notes.append(f"“{term.name}” enters as degrees below and above {bend.threshold:g}{fitted}.")
        shaped = fading_parts(term, parts_of(straight, measured), columns)
        parts = (*self.parts, *(part for part in shaped if part.name not in self.plan.dropped))
        self._check_room(term, parts)
        for part in parts:
            if part.term == term.name and part.curve == "log":  # Raises now, while the term can be blamed.
                part.take(columns[part.base], self.periods.lead, len(self.periods))
        bases = self.bases | {term.name: columns}
        return replace(self, given=given, bases=bases, parts=parts, notes=tuple(notes), bends=bends)

    def _measured(self, term: Term, columns: Columns) -> list[str]:
        """The columns that get a coefficient. A text column's commonest level is the base for the others."""
        if isinstance(term, Events) and not columns[term.name].any():
            raise RegressorError(
                f"None of “{term.name}” lies within the series, so their effect cannot be measured. "
                "Upload the past dates too, and the two lists are joined.",
                self._joinings(term),
            )
        if list(columns) in ([], [term.name]):
            return list(columns)
        is_observed = ~np.isnan(self.series.values)
        counts = {name: np.count_nonzero(x[self.periods.history][is_observed]) for name, x in columns.items()}
        if isinstance(term, Column):
            none = f"{term.name}: {NO_LEVEL}"
            del counts[none if counts.get(none) else max(counts, key=counts.__getitem__)]
        names = [name for name, count in counts.items() if count]
        if not names:
            raise DataError(
                f"“{term.name}” does not vary on the series' dates, so it explains nothing. Remove it."
            )
        return names

    def _joinings(self, planned: Events) -> Iterator[Remedy]:
        """Planned dates may be the future of another list, or of a yes-or-no column."""
        rest = self.plan.without(planned.name)
        for events in rest.of_type(Events):
            joined = replace(
                events, dates=(*events.dates, *planned.dates), joined=(*events.joined, planned.name)
            )
            yield Remedy("join", rest.with_terms(joined), named([events.name]))
        for column in rest.of_type(Column):
            if (given := self.given.get(column.name)) and not given.levels and is_flag(given.numbers):
                typed = merged(rest.typed, [Entry(column.name, date, 1.0) for date in planned.dates])
                plan = replace(rest.with_terms(replace(column, future="off")), typed=typed)
                yield Remedy("continue", plan, named([column.name]))

    def _check_room(self, term: Term, parts: tuple[Part, ...]) -> None:
        names = Counter(part.name for part in parts)
        if repeated := [name for name, count in names.items() if count > 1]:
            raise DataError(f"Two regressors would be named “{repeated[0]}”. Rename that column in its file.")
        limit = min(MAX_COLUMNS, MAX_CELLS // len(self.periods))
        if len(names) > limit:
            raise DataError(
                f"With “{term.name}” there are {len(names):,} regressor columns, and the limit for "
                f"this series is {limit}. Use fewer lags, levels or waves."
            )

    def _calendar_notes(self, term: Term) -> Iterator[str]:
        if isinstance(term, Events) and term.joined:
            yield f"“{term.name}” also holds the dates of {named(term.joined)}."
        if not isinstance(term, Holidays | SpecialDays):
            return
        is_observed = ~np.isnan(self.series.values)
        rows = self.periods.lead + np.flatnonzero(is_observed)
        for each in unlisted_in(term, self.periods, rows):
            if each.lacking and isinstance(term, Holidays) and term.unlisted == "refuse":
                stretch = (f"{each.years[0]:04}-01-01", f"{each.years[-1]:04}-12-31 23:59:59")
                aside = SetAside(f"years {each.span}", (stretch,))
                remedies = [without_unlisted(self.plan, term)]
                if is_observed[~self._is_within(aside)].any():
                    remedies.insert(0, Remedy("set aside", self.plan.with_terms(aside), each.span))
                raise RegressorError(f"{each.sentence} Choose what to do about those years.", remedies)
            yield each.sentence

    def _gap_notes(self, term: Column, values: Values) -> Iterator[str]:
        """Say what was filled in. A gap matters only where, at some lag, the series has a value."""
        lead, is_blank = self.periods.lead, np.isnan(values.numbers)
        is_used = np.concatenate(
            [np.zeros(lead, bool), ~np.isnan(self.reading.series.values), np.ones(lead, bool)]
        )
        matters = is_blank & np.any([is_used[lag : lag + len(is_blank)] for lag in term.lags], axis=0)
        if matters[:lead].any() and term.gaps != "zero":
            yield f"The lags of “{term.name}” reach back before its data: its first value stands in there."
        gaps = self.periods.index[lead:][matters[lead:]]
        if gaps.empty:
            return
        if term.gaps == "refuse":
            rules = (rule for rule in FILLINGS if not (values.levels and rule == "interpolate"))
            raise RegressorError(
                f"“{term.name}” has no value on {describe(gaps)}. Choose how to fill them, or remove it.",
                [Remedy(rule, self.plan.with_terms(replace(term, gaps=rule))) for rule in rules],
            )
        how = {"zero": "taken as none", "hold": "carried on from the last value"}.get(
            term.gaps, "interpolated"
        )
        yield f"“{term.name}” is {how} on {describe(gaps)}."


def without_unlisted(plan: RegressorPlan, term: Holidays) -> Remedy:
    return Remedy("skip holidays", plan.with_terms(replace(term, unlisted="none")))


@contextmanager
def blamed_on(term: Term, plan: RegressorPlan) -> Iterator[None]:
    """Whatever is wrong with a term, removing it is a remedy."""
    try:
        yield
    except DataError as error:
        remedies = error.remedies if isinstance(error, RegressorError) else ()
        raise RegressorError(str(error), [*remedies, removal(plan, term.name)]) from error
