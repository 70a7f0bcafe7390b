"""The specification of a model: its orders, constant and transform. It holds no data.

On the transformed series, y = Xβ + u and φ(B) Φ(Bᵐ) (1−B)ᵈ (1−Bᵐ)ᴰ u = θ(B) Θ(Bᵐ) ε,
with φ(B) = 1 − φ₁B − … and θ(B) = 1 + θ₁B + …, the signs of R and statsmodels.
Each further season multiplies in a Φ, a difference and a Θ of its own.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from operator import index
from typing import Any

from lagscope.errors import ModelError
from lagscope.series.transforms import IDENTITY, Transform

Lags = tuple[int, ...]
Polynomials = tuple[Lags, ...]
Order = int | Iterable[int]
SeasonalOrders = Sequence[Order] | Sequence[Sequence[Order]]

MAX_DIFFERENCES = 2
MAX_SEASONS = 3
MAX_LAG = 5_000
MAX_COEFFICIENTS = 100
TERM_PREFIXES = ("ar", "ma", "sar", "sma")
# The field that holds each order: in the model itself, and in one of its seasons.
ORDINARY_FIELDS = {"p": "ar", "d": "d", "q": "ma"}
SEASONAL_FIELDS = {"P": "ar", "D": "D", "Q": "ma", "m": "m"}


@dataclass(frozen=True)
class Season:
    """One seasonal factor. Its lags count in periods: (1, 2) means Bᵐ and B²ᵐ."""

    m: int
    ar: Lags = ()
    D: int = 0
    ma: Lags = ()

    def __post_init__(self) -> None:
        if not 0 <= self.D <= MAX_DIFFERENCES:
            raise ModelError(f"D is {self.D}. Choose it from 0 to {MAX_DIFFERENCES}.")
        if self.m < 1 or (self.m == 1 and self.has_terms):
            raise ModelError("Seasonal terms need a period m of 2 or more. Set m, or set P, D and Q to 0.")

    @property
    def P(self) -> int:
        return self.ar[-1] if self.ar else 0

    @property
    def Q(self) -> int:
        return self.ma[-1] if self.ma else 0

    @property
    def order(self) -> tuple[int, int, int, int]:
        return self.P, self.D, self.Q, self.m

    @property
    def has_terms(self) -> bool:
        return bool(self.ar or self.D or self.ma)

    @property
    def label(self) -> str:
        return f"({_lag_label(self.ar)},{self.D},{_lag_label(self.ma)})[{self.m}]"


NO_SEASON = Season(1)


@dataclass(frozen=True)
class Spec:
    """Each polynomial is a set of lags. A season of one step is no season, and is left out."""

    ar: Lags = ()
    d: int = 0
    ma: Lags = ()
    seasons: tuple[Season, ...] = ()
    constant: bool = False
    transform: Transform = IDENTITY

    def __post_init__(self) -> None:
        object.__setattr__(self, "seasons", tuple(season for season in self.seasons if season.m > 1))
        if not 0 <= self.d <= MAX_DIFFERENCES:
            raise ModelError(f"d is {self.d}. Choose it from 0 to {MAX_DIFFERENCES}.")
        if len(self.seasons) > MAX_SEASONS:
            raise ModelError(f"The model has {len(self.seasons)} seasons. Keep at most {MAX_SEASONS}.")
        if len(set(self.periods)) < len(self.seasons):
            raise ModelError("Two seasons have the same length. Give each its own m.")
        if self.constant and len(self.differences) > 1:
            raise ModelError("Two or more differences remove a mean and a drift. Switch the constant off.")
        ar_reach = self.p + self.lost + sum(season.P * season.m for season in self.seasons)
        if max(ar_reach, self.q + sum(season.Q * season.m for season in self.seasons)) > MAX_LAG:
            raise ModelError(f"The model reaches back over {MAX_LAG:,} steps. Lower m or the orders.")
        if self.arma_count > MAX_COEFFICIENTS:
            raise ModelError(f"The model has over {MAX_COEFFICIENTS} AR and MA terms. Lower the orders.")

    @classmethod
    def of(
        cls,
        order: Sequence[Order],
        seasonal_order: SeasonalOrders | None = None,
        constant: bool | None = None,
        transform: Transform | str | float | None = None,
    ) -> Spec:
        """Each of p, q, P and Q is an order or a list of lags. By default only a mean is included."""
        try:
            p, d, q = order
            spec = cls(lags_of(p), index(d), lags_of(q), _seasons_of(seasonal_order))  # type: ignore[arg-type]
        except ModelError:
            raise
        except TypeError, ValueError:
            raise ModelError(
                f"The orders {order!r} and {seasonal_order!r} are not valid. Give order=(p, d, q) and "
                f"seasonal_order=(P, D, Q, m), or a list of those, as whole numbers from 0 to {MAX_LAG:,}."
            ) from None
        has_constant = not spec.differences if constant is None else bool(constant)
        return replace(spec, constant=has_constant, transform=Transform.of(transform))

    def with_orders(self, season: int = 0, /, **orders: Order) -> Spec:
        """With some of p, d and q changed, and of P, D, Q and m in the season at this place.

        The place after the last adds a season, and m = 1 removes one. The constant stays if it can.
        """
        changed = replace(self.season(season), **fields_of(orders, SEASONAL_FIELDS))
        seasons = (*self.seasons[:season], changed, *self.seasons[season + 1 :])
        spec = replace(self, seasons=seasons, constant=False, **fields_of(orders, ORDINARY_FIELDS))
        return replace(spec, constant=True) if self.constant and len(spec.differences) <= 1 else spec

    def with_polynomials(self, polynomials: Sequence[Lags]) -> Spec:
        ar, ma, *rest = polynomials
        seasons = (Season(s.m, rest[2 * i], s.D, rest[2 * i + 1]) for i, s in enumerate(self.seasons))
        return replace(self, ar=ar, ma=ma, seasons=tuple(seasons))

    def without_arma(self) -> Spec:
        return self.with_polynomials([() for _ in self.polynomials])

    def season(self, place: int) -> Season:
        return self.seasons[place] if place < len(self.seasons) else NO_SEASON

    def order_name(self, name: str, season: int = 0) -> str:
        """Among several seasons, P, D and Q carry the length of theirs: D[168]."""
        return f"{name}[{self.season(season).m}]" if name in "PDQ" and self.seasons[1:] else name

    @property
    def p(self) -> int:
        return self.ar[-1] if self.ar else 0

    @property
    def q(self) -> int:
        return self.ma[-1] if self.ma else 0

    @property
    def P(self) -> int:
        """P, D, Q and m are the first season's."""
        return self.season(0).P

    @property
    def D(self) -> int:
        return self.season(0).D

    @property
    def Q(self) -> int:
        return self.season(0).Q

    @property
    def m(self) -> int:
        return self.season(0).m

    @property
    def order(self) -> tuple[int, int, int]:
        return self.p, self.d, self.q

    @property
    def seasonal_order(self) -> tuple[int, int, int, int] | list[tuple[int, int, int, int]]:
        """As `fit` takes it: one tuple, or a list of them for several seasons."""
        return [season.order for season in self.seasons] if self.seasons[1:] else self.season(0).order

    @property
    def periods(self) -> tuple[int, ...]:
        return tuple(season.m for season in self.seasons)

    @property
    def longest_period(self) -> int:
        return max(self.steps)

    @property
    def polynomials(self) -> Polynomials:
        """The lags of φ and θ, then of each season's Φ and Θ: the order of coefficients everywhere."""
        return self.ar, self.ma, *(lags for s in self.seasons for lags in (s.ar, s.ma))

    @property
    def steps(self) -> tuple[int, ...]:
        """For each AR and MA pair of `polynomials`, the steps of the series that one of its lags spans."""
        return 1, *self.periods

    @property
    def differences(self) -> Lags:
        """The lag of each difference, longest first."""
        return self.seasonal_differences + (1,) * self.d

    @property
    def seasonal_differences(self) -> Lags:
        return tuple(sorted((season.m for season in self.seasons for _ in range(season.D)), reverse=True))

    @property
    def is_seasonal(self) -> bool:
        return any(season.has_terms for season in self.seasons)

    @property
    def lost(self) -> int:
        """The observations that differencing uses up."""
        return sum(self.differences)

    @property
    def basis(self) -> tuple[Transform, Lags]:
        """On the same data, criteria are comparable exactly when this is equal."""
        return self.transform, self.differences

    @property
    def arma_count(self) -> int:
        return sum(map(len, self.polynomials))

    @property
    def arma_names(self) -> list[str]:
        """Terms of a second or third season carry its length: sma1[168]."""
        names = [f"ar{lag}" for lag in self.ar] + [f"ma{lag}" for lag in self.ma]
        for place, season in enumerate(self.seasons):
            length = f"[{season.m}]" if place else ""
            names += [f"sar{lag}{length}" for lag in season.ar] + [f"sma{lag}{length}" for lag in season.ma]
        return names

    @property
    def constant_name(self) -> str:
        return "drift" if self.differences else "mean"

    @property
    def short_label(self) -> str:
        """Enough among models with one transform: (0,1,1)(0,1,1)[12]."""
        seasons = "".join(season.label for season in self.seasons if season.has_terms)
        constant = f" with {self.constant_name}" if self.constant else ""
        return f"({_lag_label(self.ar)},{self.d},{_lag_label(self.ma)}){seasons}{constant}"

    @property
    def label(self) -> str:
        family = "SARIMA" if any(season.has_terms for season in self.seasons) else "ARIMA"
        return f"{self.transform.label} {family}{self.short_label}".lstrip()


def fields_of(orders: dict[str, Any], fields: dict[str, str]) -> dict[str, Any]:
    """Those of the orders that `fields` names, as values of the fields. None stays None."""
    return {
        field: lags_of(orders[name]) if field in ("ar", "ma") and orders[name] is not None else orders[name]
        for name, field in fields.items()
        if name in orders
    }


def _seasons_of(given: Any) -> tuple[Season, ...]:
    """One (P, D, Q, m) ends in a number, and a list of them does not."""
    rows = [] if given is None else list(given)
    if rows and not isinstance(rows[-1], Iterable):
        rows = [rows]
    return tuple(Season(index(m) or 1, lags_of(P), index(D), lags_of(Q)) for P, D, Q, m in rows)


def lags_of(order: Order) -> Lags:
    """Lags 1 to `order`, or the given lags sorted."""
    if isinstance(order, Iterable):
        lags = tuple(sorted({index(lag) for lag in order}))
        if not lags or lags[0] > 0:
            return lags
    elif 0 <= order <= MAX_LAG:
        return tuple(range(1, order + 1))
    raise ModelError(
        f"{order!r} is not an order. Give a whole number from 0 to {MAX_LAG:,}, or a list of lags."
    )


def is_subset(lags: Lags) -> bool:
    return bool(lags) and lags[-1] != len(lags)


def _lag_label(lags: Lags) -> str:
    return f"[{','.join(map(str, lags))}]" if is_subset(lags) else str(len(lags))
