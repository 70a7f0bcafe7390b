"""What the user has chosen about the model. None is an untouched setting, which follows its suggestion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from lagscope.errors import ModelError
from lagscope.model.spec import NO_SEASON, ORDINARY_FIELDS, SEASONAL_FIELDS, Lags, Order, Spec, fields_of
from lagscope.series.transforms import Transform


@dataclass(frozen=True)
class SeasonChoices:
    """The fields of a `Season`. With m = 1 it is switched off, and keeps its orders for later."""

    m: int | None = None
    ar: Lags | None = None
    D: int | None = None
    ma: Lags | None = None


_UNTOUCHED = SeasonChoices()


@dataclass(frozen=True)
class Choices:
    """The fields of a `Spec`. Once any m is chosen, no season is suggested beyond those listed."""

    transform: Transform | None = None
    d: int | None = None
    ar: Lags | None = None
    ma: Lags | None = None
    seasons: tuple[SeasonChoices, ...] = ()
    constant: bool | None = None

    def __post_init__(self) -> None:
        while self.seasons[-1:] == (_UNTOUCHED,):
            object.__setattr__(self, "seasons", self.seasons[:-1])

    @classmethod
    def of(cls, spec: Spec) -> Choices:
        """Every setting fixed at the value it has in `spec`."""
        seasons = tuple(SeasonChoices(s.m, s.ar, s.D, s.ma) for s in spec.seasons or [NO_SEASON])
        return cls(spec.transform, spec.d, spec.ar, spec.ma, seasons, spec.constant)

    def season(self, place: int) -> SeasonChoices:
        return self.seasons[place] if place < len(self.seasons) else _UNTOUCHED

    @property
    def m(self) -> int | None:
        """m and D are the first season's."""
        return self.season(0).m

    @property
    def D(self) -> int | None:
        return self.season(0).D

    @property
    def polynomials(self) -> tuple[Lags | None, ...]:
        return self.ar, self.ma, *(lags for season in self.seasons for lags in (season.ar, season.ma))

    def order(self, name: str, season: int = 0) -> Any:
        """What is chosen for one of p, d, q, P, D, Q and m."""
        if name in ORDINARY_FIELDS:
            return getattr(self, ORDINARY_FIELDS[name])
        return getattr(self.season(season), SEASONAL_FIELDS[name])

    def with_orders(self, season: int = 0, /, **orders: Order | None) -> Choices:
        """With some of p, d and q set, and of P, D, Q and m in the season at this place."""
        seasons = [self.season(place) for place in range(max(len(self.seasons), season + 1))]
        seasons[season] = replace(seasons[season], **fields_of(orders, SEASONAL_FIELDS))
        return replace(self, seasons=tuple(seasons), **fields_of(orders, ORDINARY_FIELDS))

    def with_differences(self, spec: Spec) -> Choices:
        choices = self.with_orders(d=spec.d)
        for place, season in enumerate(spec.seasons):
            choices = choices.with_orders(place, D=season.D)
        return choices

    def with_periods(self, periods: Sequence[int]) -> Choices:
        """With exactly these seasons, each keeping what was chosen at its place."""
        seasons = (
            replace(self.season(place), m=m) for place, m in enumerate([m for m in periods if m > 1] or [1])
        )
        return replace(self, seasons=tuple(seasons))

    def with_period(self, place: int, m: int, periods: Sequence[int]) -> Choices:
        """With one of the `periods` in force changed, or one added. m = 1 removes one of several."""
        if m in periods and periods.index(m) != place:
            raise ModelError(f"The model already has a season of {m:,} steps. Choose another length.")
        held = self.with_periods(periods)
        if m > 1 or not periods[1:]:
            return held.with_orders(place, m=m)
        return replace(held, seasons=held.seasons[:place] + held.seasons[place + 1 :])

    def with_suggested_periods(self) -> Choices:
        return replace(self, seasons=(replace(self.season(0), m=None),))

    def periods(self, suggested: Sequence[int]) -> tuple[int, ...]:
        """The m in force at each place: 1 where a season is off, or repeats an earlier one."""
        count = len(self.seasons) if any(season.m for season in self.seasons) else len(suggested)
        found: list[int] = []
        for place in range(count):
            m = self.season(place).m or (suggested[place] if place < len(suggested) else 1)
            found.append(1 if m in found else m)
        return tuple(found)

    def in_force(self, suggested: Sequence[int]) -> dict[int, SeasonChoices]:
        """What is chosen for each season that is on, by its m."""
        return {m: self.season(place) for place, m in enumerate(self.periods(suggested)) if m > 1}
