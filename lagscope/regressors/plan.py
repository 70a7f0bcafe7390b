"""The regressors that a user has chosen. A plan holds choices and uploaded files, never a matrix.

Dates are ISO strings; for a series without dates they are its row labels, as strings.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from lagscope.errors import DataError
from lagscope.reading.reader import ReadOptions, Source
from lagscope.wording import named

Curve = Literal["linear", "square", "log", "degrees"]
Split = Literal["working day", "season"]
Aggregate = Literal["mean", "sum", "last", "max"]
GapRule = Literal["refuse", "interpolate", "hold", "zero"]
FutureRule = Literal["given", "extend", "off", "hold", "constant", "forecast"]
Shock = Literal["pulse", "step", "ramp", "decay", "recovery"]
Cycle = Literal["day of week", "trading days", "Easter", "trend"]


@dataclass(frozen=True, kw_only=True)
class _Shaped:
    """A term enters once for each of its `lags`. A `square` curve adds the square beside the value.

    Each step keeps the share `decay` of the last one's effect. None has that share estimated.
    The curve `degrees` bends at `threshold`, which None has fitted. `by` splits the effect by date.
    """

    lags: tuple[int, ...] = (0,)
    curve: Curve = "linear"
    decay: float | None = 0.0
    threshold: float | None = None
    by: Split | None = None


@dataclass(frozen=True)
class Column(_Shaped):
    """A column of the main file or of any uploaded file, found by its name.

    A backtest may see the actual values only of a column that is `known` in advance; under None, one whose
    future is given. After the given values, the `future` rule "extend" holds the last, and "off" goes to zero
    or to the commonest text. The rules after these take the place of given values. With `spread`, the value
    of a week or a month holds for each shorter step in it.
    """

    name: str
    known: bool | None = None
    future: FutureRule = "given"
    constant: float | str = 0.0
    gaps: GapRule = "refuse"
    aggregate: Aggregate = "mean"
    spread: bool = True
    any_case: bool = True
    kind: Literal["column"] = "column"


@dataclass(frozen=True)
class Events(_Shaped):
    """`joined` names the further lists whose dates it holds."""

    name: str
    dates: tuple[str, ...] = ()
    joined: tuple[str, ...] = ()
    kind: Literal["events"] = "events"


@dataclass(frozen=True)
class Holidays(_Shaped):
    """`substitutes` counts the weekday that is given off when a holiday falls on a weekend.

    In years with no list, holidays that follow a rule are carried on. `unlisted` says what becomes of the
    others: they are refused, or taken as none. "all none" carries nothing on either.
    """

    country: str
    region: str | None = None
    before: int = 0
    after: int = 0
    separate: bool = False
    substitutes: bool = True
    unlisted: Literal["refuse", "none", "all none"] = "refuse"
    kind: Literal["holidays"] = "holidays"

    @property
    def name(self) -> str:
        return "public holiday"


@dataclass(frozen=True)
class Paydays(_Shaped):
    """With `early`, a payday on a day off moves to the working day before. Its effect `lasts` some days."""

    days: tuple[int, ...] = ()
    last_working_day: bool = False
    early: bool = False
    lasts: int = 1
    kind: Literal["paydays"] = "paydays"

    @property
    def name(self) -> str:
        return "pay day"


@dataclass(frozen=True)
class Calendar(_Shaped):
    name: Cycle
    kind: Literal["calendar"] = "calendar"


@dataclass(frozen=True)
class Fourier(_Shaped):
    """`order` pairs of a sine and a cosine; the `period` counts steps and need not be whole."""

    period: float
    order: int = 1
    kind: Literal["fourier"] = "fourier"

    @property
    def name(self) -> str:
        return f"season {self.period:g}"


@dataclass(frozen=True)
class Intervention(_Shaped):
    shock: Shock
    date: str
    kind: Literal["intervention"] = "intervention"

    @property
    def name(self) -> str:
        return f"{self.shock} {self.date}"


@dataclass(frozen=True)
class Day:
    """The days from `first` to `last` after a named one.

    The name is a holiday's, "Easter Sunday", a date of every year such as "12-24", or empty for any holiday.
    """

    name: str = ""
    first: int = 0
    last: int = 0
    on: Literal["any day", "weekdays", "weekends"] = "any day"


@dataclass(frozen=True)
class SpecialDays(_Shaped):
    """An effect for each of the `days`. On data finer than daily they share one, which follows the clock."""

    days: tuple[Day, ...] = ()
    country: str | None = None
    region: str | None = None
    kind: Literal["special days"] = "special days"

    @property
    def name(self) -> str:
        return "special days"

    @property
    def place(self) -> tuple[str, str | None] | None:
        return (self.country, self.region) if self.country else None


@dataclass(frozen=True)
class Closure:
    """The days on which a daily series is zero. Monday is 0."""

    weekdays: tuple[int, ...] = ()
    yearly: SpecialDays = field(default_factory=SpecialDays)


@dataclass(frozen=True)
class SetAside(_Shaped):
    """Stretches, each by its first and last date, that the model takes as missing. It has no column.

    The days of a `closure` are forecast as zero.
    """

    name: str
    stretches: tuple[tuple[str, str], ...] = ()
    closure: Closure | None = None
    kind: Literal["set aside"] = "set aside"


DISRUPTION = "disruption"  # the first word in the name of such a stretch

Term = Column | Events | Holidays | Paydays | Calendar | Fourier | Intervention | SpecialDays | SetAside


@dataclass(frozen=True)
class RegressorFile:
    source: Source
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Entry:
    """A future value that the user typed."""

    name: str
    date: str
    value: float | str


def merged(entries: tuple[Entry, ...], changes: list[Entry]) -> tuple[Entry, ...]:
    return tuple({(entry.name, entry.date): entry for entry in (*entries, *changes)}.values())


@dataclass(frozen=True)
class Change:
    """A regressor's value from one date to another, or the percentage by which it differs from the plan's.

    An end that is None follows the horizon.
    """

    name: str
    value: float | str
    first: str | None = None
    last: str | None = None
    is_percent: bool = False


@dataclass(frozen=True)
class Scenario:
    """A named future: the plan's own, but for its `changes`."""

    name: str
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class RegressorPlan:
    """`dropped` names single columns of the matrix, such as one level of a text column.

    `week_dates` says which day of its week a weekly date is. Left open, only a Monday is the first.
    """

    terms: tuple[Term, ...] = ()
    files: tuple[RegressorFile, ...] = ()
    typed: tuple[Entry, ...] = ()
    dropped: tuple[str, ...] = ()
    week_dates: Literal["first", "last"] | None = None

    def of_type[AnyTerm: Term](self, kind: type[AnyTerm]) -> list[AnyTerm]:
        return [term for term in self.terms if isinstance(term, kind)]

    def with_terms(self, *terms: Term) -> RegressorPlan:
        """Each term takes the place of the one with its name, or else goes last."""
        named = {term.name: term for term in self.terms}
        for term in terms:
            if named.get(term.name, term).kind != term.kind:
                raise DataError(f"Another regressor is already named “{term.name}”. Remove that one first.")
            named[term.name] = term
        return replace(self, terms=tuple(named.values()))

    def without(self, *names: str) -> RegressorPlan:
        return replace(
            self,
            terms=tuple(term for term in self.terms if term.name not in names),
            typed=tuple(entry for entry in self.typed if entry.name not in names),
        )


Filling = Literal["interpolate", "hold", "zero"]
Ahead = Literal["hold ahead", "switch off", "keep on", "forecast"]
# For some of the regressors, while the others are held.
AheadInPart = Literal["switch off and hold", "keep on and hold", "forecast and hold"]
Action = Literal[
    "remove", "leave out", "join", "continue", "set aside", "skip holidays", Filling, Ahead, AheadInPart
]


@dataclass(frozen=True)
class Remedy:
    """A plan without some problem: what was done to get it, and to which regressors or years."""

    action: Action
    plan: RegressorPlan
    subject: str = ""


class RegressorError(DataError):
    def __init__(self, message: str, remedies: Iterable[Remedy] = ()) -> None:
        super().__init__(message)
        self.remedies = tuple(remedies)


def removal(plan: RegressorPlan, *names: str) -> Remedy:
    return Remedy("remove", plan.without(*names), named(names))
