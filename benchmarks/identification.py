"""How often the suggestions are right: `python -m benchmarks.identification [--runs N] [--seed N]`."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.optimize import minimize
from scipy.special import ndtr

from benchmarks import markdown
from benchmarks.datasets import competition
from lagscope import search
from lagscope.arrays import Array
from lagscope.identify.choices import Choices
from lagscope.identify.seasonality import STRONG, season
from lagscope.model.simulate import Process, largest_root, simulate
from lagscope.selection.family import Orders
from lagscope.selection.suggestion import suggest
from lagscope.series.transforms import IDENTITY

Random = np.random.Generator

LENGTH, CARDS = 300, 4
PERIODS = (5, 7, 24, 52)
# No calendar produces these, so they get no help from the preference for familiar periods.
ODD_PERIODS = (9, 17, 31)


def _size(random: Random) -> float:
    return random.uniform(0.4, 0.8)


def _signed(random: Random) -> float:
    return _size(random) * float(random.choice((-1, 1)))


def _stationary_pair(random: Random) -> tuple[float, ...]:
    while largest_root(pair := (_signed(random), _signed(random))) >= 1:
        pass
    return pair


def _equal_signs(random: Random) -> Process:
    phi = _signed(random)
    return Process(ar=(phi,), ma=(float(np.copysign(_size(random), phi)),))


def _airline(random: Random, m: int = 12) -> Process:
    return Process(d=1, ma=(-_size(random),), D=1, seasonal_ma=(-_size(random),), m=m)


ORDER_FAMILIES: dict[str, Callable[[Random], Process]] = {
    "AR(1)": lambda random: Process(ar=(_signed(random),)),
    "AR(2)": lambda random: Process(ar=_stationary_pair(random)),
    "MA(1)": lambda random: Process(ma=(_signed(random),)),
    "MA(2)": lambda random: Process(ma=tuple(-term for term in _stationary_pair(random))),
    "ARMA(1,1)": _equal_signs,
    "Airline": _airline,
}
NON_SEASONAL: dict[str, Callable[[Random], Process]] = {
    "White noise": lambda _: Process(),
    "Random walk": lambda _: Process(d=1),
    **{name: draw for name, draw in ORDER_FAMILIES.items() if name != "Airline"},
    "ARIMA(0,1,1)": lambda random: Process(d=1, ma=(-_size(random),)),
    "ARIMA(1,1,0)": lambda random: Process(d=1, ar=(_size(random),)),
}


def _oscillating(random: Random) -> Process:
    """Complex roots of modulus 0.55 to 0.9, with a cycle of 4 to 12 steps."""
    modulus, angle = random.uniform(0.55, 0.9), 2 * np.pi / random.uniform(4, 12)
    return Process(ar=(2 * modulus * np.cos(angle), -(modulus**2)))


UNAIDED: dict[str, Callable[[Random], Process]] = {
    **NON_SEASONAL,
    "Persistent AR(1)": lambda random: Process(ar=(random.uniform(0.8, 0.9),)),
    "Persistent AR(2)": lambda random: Process(ar=(random.uniform(0.4, 0.55), random.uniform(0.25, 0.35))),
    "Oscillating AR(2)": _oscillating,
    "AR(2), 0.6 and −0.3": lambda _: Process(ar=(0.6, -0.3)),
    "Airline": _airline,
}


def _buried(pattern: Array, n: int, random: Random) -> Array:
    """A repeating pattern under AR(1) noise of the same variance, on a trend."""
    noise = simulate(Process(ar=(random.uniform(0, 0.7),)), n, random)
    return (
        np.resize(pattern / pattern.std(), n) + noise / noise.std() + np.linspace(0, random.normal(0, 3), n)
    )


SEASONAL: dict[str, Callable[[int, int, Random], Array]] = {
    "Jagged pattern": lambda m, n, random: _buried(random.normal(size=m), n, random),
    "Sine wave": lambda m, n, random: _buried(
        np.sin(2 * np.pi * (np.arange(m) / m + random.random())), n, random
    ),
    "Airline model": lambda m, n, random: simulate(_airline(random, m), n, random),
    "Seasonal AR": lambda m, n, random: simulate(
        Process(ar=(_size(random),), seasonal_ar=(random.uniform(0.5, 0.9),), m=m), n, random
    ),
}


def true_order_place(family: str, random: Random) -> int | None:
    """The true order's place among the candidates, from 1, with d, D and m given."""
    process = ORDER_FAMILIES[family](random)
    given = Choices(IDENTITY, process.d).with_orders(m=process.m, D=process.D)
    ranking = suggest(simulate(process, LENGTH, random), given).ranking()
    orders = [fit.spec.polynomials for fit in ranking.shortlist]
    return orders.index(process.spec.polynomials) + 1 if process.spec.polynomials in orders else None


def unaided(family: str, random: Random) -> tuple[bool, bool, bool, bool]:
    """With nothing given, whether d, the first model, any of the cards and the named signatures are true."""
    process = UNAIDED[family](random)
    truth, found = process.spec, search(simulate(process, LENGTH, random), criterion="bic", cores=1)
    best, patterns = found.best.spec, Orders.of(truth).pairs
    named = [each.pattern if each else (0, 0) for _, _, each in found.suggestion.signatures]
    cards = [replace(fit.spec, constant=truth.constant).label for fit in found.ranking.shortlist[:CARDS]]
    return (
        best.d == truth.d,
        cards[0] == truth.label,
        truth.label in cards,
        best.basis == truth.basis and tuple(named) == patterns,
    )


def ceiling(process: Process, p: int, q: int) -> tuple[Array, float]:
    """The ARMA(p, q) most like the process, and the highest rate that any rule can reach on both.

    The best rule knows both and takes the likelier (Neyman and Pearson). The log of that ratio is close to
    normal, with variance nJ and means nJ apart, where J is the symmetric divergence of the two spectra.
    """
    shift = np.exp(1j * np.linspace(0, np.pi, 512))

    def spectrum(ar: Array, ma: Array) -> Array:
        return np.asarray(np.abs(polyval(shift, [1, *ma]) / polyval(shift, [1, *-ar])) ** 2)

    def divergence(terms: Array) -> float:
        ratio = spectrum(np.array(process.ar), np.array(process.ma)) / spectrum(terms[:p], terms[p:])
        return float(np.sqrt(ratio.mean() * (1 / ratio).mean()) - 1)

    nearest = minimize(divergence, np.full(p + q, 0.1), method="Nelder-Mead")
    return nearest.x, float(ndtr(np.sqrt(LENGTH * nearest.fun) / 2))


def first_period(values: Array) -> int:
    """The first period reported for values without dates, or 1."""
    periods = suggest(values, Choices(IDENTITY, 0).with_orders(m=1)).identifier.periods
    return periods[0].m if periods else 1


def finds_period(kind: str, m: int, random: Random) -> bool:
    n = int(random.integers(max(100, 4 * m), max(300, 10 * m)))
    return first_period(SEASONAL[kind](m, n, random)) == m


def finds_no_period(family: str, random: Random) -> bool:
    n = int(np.exp(random.uniform(np.log(30), np.log(1_000))))
    return first_period(simulate(NON_SEASONAL[family](random), n, random)) == 1


def clearly_seasonal(period: int, numbers: slice) -> list[Array]:
    """The M3 histories whose seasonal strength at their own period is above 0.64."""
    chosen = list(competition("M3").values())[numbers]
    histories = (np.asarray(series.x, dtype=np.float64) for series in chosen if series.period == period)
    return [values for values in histories if season(values, period).strength > STRONG]


def _table(heads: list[str], rows: list[list[str]]) -> None:
    markdown.header(*heads)
    for cells in rows:
        markdown.row(*cells)


def _rate(outcomes: Sequence[bool]) -> str:
    return f"{np.mean(outcomes):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200, help="simulations in each family")
    parser.add_argument("--seed", type=int, default=3141)
    parser.add_argument("--unaided", action="store_true", help="only the rates with nothing given")
    options = parser.parse_args()
    random, runs = np.random.default_rng(options.seed), range(options.runs)

    outcomes = {family: [unaided(family, random) for _ in runs] for family in UNAIDED}
    outcomes["All"] = [each for family in outcomes.values() for each in family]
    _table(
        ["Nothing given", "d right", "Whole model first", "Among the cards", "Signature right"],
        [[family, *map(_rate, zip(*found, strict=True))] for family, found in outcomes.items()],
    )
    rows = []
    for ar, (p, q) in product(((0.6, -0.3), (0.5, 0.3)), ((0, 1), (0, 2), (1, 1))):
        terms, rate = ceiling(Process(ar=ar), p, q)
        rows.append([f"AR(2), {ar}", f"ARMA({p},{q}), {terms.round(2)}", f"{rate:.1%}"])
    _table(["Process", "Nearest of another order", "Best possible on both"], rows)
    if options.unaided:
        return
    places = {family: [true_order_place(family, random) for _ in runs] for family in ORDER_FAMILIES}
    _table(
        ["True order", *places],
        [
            [label, *(_rate([place in wanted for place in found]) for found in places.values())]
            for label, wanted in (("First", (1,)), ("In the top three", (1, 2, 3)))
        ],
    )
    periods, quarter = (*PERIODS, *ODD_PERIODS), runs[:: len(SEASONAL)]
    found = {kind: [[finds_period(kind, m, random) for _ in quarter] for m in periods] for kind in SEASONAL}
    found["All"] = [list(np.concatenate(column)) for column in zip(*found.values(), strict=True)]
    _table(
        ["True period first", *map(str, periods)], [[kind, *map(_rate, row)] for kind, row in found.items()]
    )
    _table(
        ["Non-seasonal", "No period reported"],
        [[family, _rate([finds_no_period(family, random) for _ in runs])] for family in NON_SEASONAL],
    )
    rows = []
    for name, period in (("Quarterly", 4), ("Monthly", 12)):
        # The odd-numbered series were used to choose the detector's constants.
        hits = [first_period(values) == period for values in clearly_seasonal(period, slice(1, None, 2))]
        rows.append([name, str(len(hits)), _rate(hits)])
    _table(["Clearly seasonal M3, even-numbered", "Series", "True period first"], rows)


if __name__ == "__main__":
    main()
