"""The first stage of a search: rough fits, to find the orders that deserve a full one."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, product
from math import inf

from lagscope.model.fit import Fit
from lagscope.model.roots import flaw
from lagscope.model.spec import Spec
from lagscope.monitor import Monitor
from lagscope.selection.criteria import CRITERIA, TIE, Criterion, score
from lagscope.selection.family import Family, Orders
from lagscope.selection.parallel import run_each

MAX_ORDER, MAX_SEASONAL_ORDER = 5, 2
# The walk looks around this many leaders by each criterion, as long as they tie with its best.
LEADERS, LEADERS_IF_LARGE = 3, 1
USUAL_WALK = 60  # models; only the progress bar depends on it
SHARE_OF_PROGRESS = 0.5
_STEPS = list(product((-1, 0, 1), repeat=2))


class Screening:
    def __init__(self, family: Family, cores: int, monitor: Monitor) -> None:
        self._family, self._cores, self._monitor = family, cores, monitor
        self._fits: dict[Orders, Fit | None] = {}
        self._flaw = cache(flaw)

    def __len__(self) -> int:
        return sum(fit is not None for fit in self._fits.values())

    def ranked(self, criterion: Criterion) -> dict[Orders, float]:
        scores = sorted((score(fit, criterion), orders) for orders, fit in self._fits.items() if fit)
        return {orders: value for value, orders in scores if value < inf}

    def sound(self, criterion: Criterion) -> Iterator[tuple[Orders, float]]:
        """The ranking without its boundary fits."""
        return (row for row in self.ranked(criterion).items() if not self._flaw(self._fits[row[0]]))

    def sweep(self, models: Iterable[Orders], expected: int = 0) -> None:
        new = [orders for orders in dict.fromkeys(models) if orders not in self._fits]
        expected = max(expected, len(self._fits) + len(new))

        def screen(orders: Orders) -> None:
            self._fits[orders] = self._family.screen(orders)
            share = SHARE_OF_PROGRESS * len(self._fits) / expected
            self._monitor.report(max(share, self._monitor.fraction), 1)

        run_each(screen, new, self._cores)

    def walk(self) -> None:
        """Hyndman and Khandakar's (2008) starts and steps, from a few leaders by either criterion.

        The small models and a long autoregression are further starts: steps can pass either by.
        """
        one = int(bool(self._family.base.seasons))
        usual = [(0, 0, 0, 0), (1, 0, one, 0), (0, 1, 0, one), (2, 2, one, one)]
        further = [(p, q, 0, one) for p, q in ((2, 0), (1, 1), (0, 2), (0, 3), (MAX_ORDER, 0))]
        explored: set[Orders] = set()
        for starts in [usual + further] if self._family.is_large else [usual, further]:
            models = product(starts, self._family.constants)
            self.sweep(
                (Orders(*start, c, _further(start, self._family.base)) for start, c in models), USUAL_WALK
            )
            while leader := next((orders for orders in self._leaders() if orders not in explored), None):
                explored.add(leader)
                self.sweep(self._around(leader), max(USUAL_WALK, len(self._fits) + len(_STEPS) * 2))

    def _leaders(self) -> Iterator[Orders]:
        for criterion in CRITERIA:
            first = dict(
                islice(self.sound(criterion), LEADERS_IF_LARGE if self._family.is_large else LEADERS)
            )
            yield from (orders for orders, value in first.items() if value < min(first.values()) + TIE)

    def _around(self, orders: Orders) -> list[Orders]:
        """One factor moves at a time, so each season adds eight models to a step and multiplies none."""
        near = [
            orders.with_pair(factor, (ar + a, ma + b))
            for factor, ((ar, ma), most) in enumerate(
                zip(orders.pairs, highest_orders(self._family.base), strict=False)
            )
            for a, b in _STEPS
            if 0 <= ar + a <= most and 0 <= ma + b <= most
        ]
        return near + [orders._replace(constant=other) for other in self._family.constants]

    def every_order(self) -> None:
        """Of the ordinary factor and the first season. Further seasons keep the orders that a walk finds."""
        base, further = self._family.base, {Orders().further}
        if base.seasons[1:]:
            self.walk()
            further = {orders.further for orders in self._leaders()}
        ordinary, seasonal = (range(most + 1) for most in (*highest_orders(base), 0)[:2])
        grid = product(ordinary, ordinary, seasonal, seasonal, self._family.constants, sorted(further))
        self.sweep(map(Orders._make, grid))


def _further(start: tuple[int, ...], base: Spec) -> tuple[tuple[int, int], ...]:
    """A lasting pattern that is not differenced needs both terms, and one alone may show no gain."""
    return tuple((int(not season.D), 1) if any(start) else (0, 0) for season in base.seasons[1:])


def highest_orders(base: Spec) -> list[int]:
    """For each factor. A second term of a longer season doubles the filter's reach, and is rarely wanted."""
    return [MAX_ORDER, *(MAX_SEASONAL_ORDER if m == min(base.periods) else 1 for m in base.periods)]


def along_each_order(orders: Orders, base: Spec) -> dict[Orders, int]:
    """The models of the search that differ in one order, and by how much."""
    found = {}
    for factor, ((ar, ma), most) in enumerate(zip(orders.pairs, highest_orders(base), strict=False)):
        for order in range(most + 1):
            found[orders.with_pair(factor, (order, ma))] = abs(order - ar)
            found[orders.with_pair(factor, (ar, order))] = abs(order - ma)
    return {other: distance for other, distance in found.items() if distance}
