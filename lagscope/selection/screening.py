"""The first stage of a search: rough fits, to find the orders that deserve a full one."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, product

from lagscope.model.fit import Fit
from lagscope.model.roots import boundary
from lagscope.monitor import Monitor
from lagscope.selection.family import Family, Orders
from lagscope.selection.parallel import run_each

MAX_ORDER, MAX_SEASONAL_ORDER = 5, 2
# The walk looks around this many leaders, as long as they are within `TIE` of the best AICc.
LEADERS = 3
TIE = 2.0
USUAL_WALK = 60  # models; only the progress bar depends on it
SHARE_OF_PROGRESS = 0.5
_STEPS = list(product((-1, 0, 1), repeat=2))


class Screening:
    def __init__(self, family: Family, cores: int, monitor: Monitor) -> None:
        self._family, self._cores, self._monitor = family, cores, monitor
        self._most_seasonal = MAX_SEASONAL_ORDER if family.base.m > 1 else 0
        self._fits: dict[Orders, Fit | None] = {}
        self._boundary = cache(boundary)

    def __len__(self) -> int:
        return sum(fit is not None for fit in self._fits.values())

    def ranked(self) -> list[Orders]:
        scores = {orders: fit.aicc for orders, fit in self._fits.items() if fit}
        return sorted(scores, key=lambda orders: (scores[orders], orders))

    def sound(self) -> Iterator[Orders]:
        """The ranking without its boundary fits."""
        return (orders for orders in self.ranked() if not self._boundary(self._fits[orders]))

    def sweep(self) -> None:
        """Try every order."""
        ordinary, seasonal = range(MAX_ORDER + 1), range(self._most_seasonal + 1)
        grid = list(
            map(Orders._make, product(ordinary, ordinary, seasonal, seasonal, self._family.constants))
        )
        self._try(grid, len(grid))

    def walk(self) -> None:
        """Hyndman and Khandakar's (2008) starts and steps, taken from a few leaders instead of one."""
        one, constants = min(1, self._most_seasonal), self._family.constants
        starts = [(0, 0, 0, 0), (1, 0, one, 0), (0, 1, 0, one), (2, 2, one, one)]
        self._try([Orders(*start, constant) for start in starts for constant in constants], USUAL_WALK)
        explored: set[Orders] = set()
        while leader := next((orders for orders in self._leaders() if orders not in explored), None):
            explored.add(leader)
            self._try(self._around(leader), max(USUAL_WALK, len(self._fits) + len(_STEPS) * 2))

    def _leaders(self) -> list[Orders]:
        scores = {orders: fit.aicc for orders in islice(self.sound(), LEADERS) if (fit := self._fits[orders])}
        return [orders for orders, score in scores.items() if score < min(scores.values()) + TIE]

    def _around(self, orders: Orders) -> list[Orders]:
        p, q, P, Q, constant = orders
        near = [Orders(p + a, q + b, P, Q, constant) for a, b in _STEPS]
        near += [Orders(p, q, P + a, Q + b, constant) for a, b in _STEPS]
        near += [Orders(p, q, P, Q, other) for other in self._family.constants]
        return [
            o
            for o in near
            if min(o) >= 0 and max(o.p, o.q) <= MAX_ORDER and max(o.P, o.Q) <= self._most_seasonal
        ]

    def _try(self, models: Iterable[Orders], expected: int) -> None:
        def screen(orders: Orders) -> None:
            self._fits[orders] = self._family.screen(orders)
            self._monitor.report(SHARE_OF_PROGRESS * len(self._fits), expected)

        run_each(
            screen, [orders for orders in dict.fromkeys(models) if orders not in self._fits], self._cores
        )
