"""The fits that benchmarks/fits.py times."""

import numpy as np
import pandas as pd
lazy from pandas.tseries.holiday import USFederalHolidayCalendar

from benchmarks import datasets
from benchmarks.peers import Case

SHORTEST_DRAWN = 40


def listed() -> list[Case]:
    m3 = datasets.competition("M3")
    return [
        Case(
            row["series"],
            np.array(m3[row["series"]].x, float),
            tuple(row["order"]),
            tuple(row["seasonal_order"]),
        )
        for row in datasets.reference("optima")
    ]


def drawn(count: int, seed: int, collection: str = "M3") -> list[Case]:
    """Other series with random orders, spread like the listed ones."""
    rng, used = np.random.default_rng(seed), {row["series"] for row in datasets.reference("optima")}
    pool = [
        s
        for s in datasets.competition(collection).values()
        if len(s.x) >= SHORTEST_DRAWN and s.sn not in used
    ]
    cases = []
    while len(cases) < count:
        series = pool[rng.integers(len(pool))]
        p, q = rng.choice([0, 1, 1, 2, 2, 3], 2).tolist()
        P, Q = rng.choice([0, 0, 1, 1, 2], 2).tolist()
        d, D = int(rng.random() < 0.8), int(rng.random() < 0.65)
        seasonal_order = (P, D, Q, series.period) if series.period > 1 else (0, 0, 0, 1)
        if p + q + seasonal_order[0] + seasonal_order[2]:
            cases.append(Case(series.sn, np.array(series.x, float), (p, d, q), seasonal_order))
    return cases


def long_seasons() -> list[Case]:
    load = datasets.half_hourly_load()
    return [
        Case("weekly CO₂", datasets.weekly_co2().to_numpy(), (1, 1, 1), (1, 1, 1, 52)),
        Case("half-hourly load, daily season", load, (2, 0, 1), (1, 1, 1, 48)),
        Case("half-hourly load, weekly season", load, (1, 0, 1), (0, 1, 1, 336)),
    ]


def other_long_seasons(seed: int) -> list[Case]:
    return [
        Case(f"simulated, n = {n:,}", datasets.seasonal_simulation(n, seasonal[3], seed + n), order, seasonal)
        for n, order, seasonal in [
            (400, (2, 0, 0), (0, 1, 1, 52)),
            (5000, (1, 0, 2), (1, 1, 1, 24)),
            (3000, (1, 1, 1), (0, 1, 1, 168)),
        ]
    ]


def gaps_and_regressors(seed: int) -> list[Case]:
    rng, cases = np.random.default_rng(seed), []
    for n, m in [(730, 7), (180, 12), (312, 52)]:
        y, orders = datasets.seasonal_simulation(n, m, seed + m), ((1, 0, 1), (0, 1, 1, m))
        gapped = y.copy()
        gapped[rng.choice(n, n // 20, replace=False)] = np.nan
        exog = pd.DataFrame(rng.standard_normal((n, 10))).add_prefix("x")
        cases += [
            Case(f"5% gaps, n = {n}", gapped, *orders),
            Case(f"10 regressors, n = {n}", y + exog.to_numpy() @ rng.standard_normal(10), *orders, exog),
        ]
    return [*cases, _business_days(seed)]


def _business_days(seed: int) -> Case:
    days = pd.bdate_range("2020-01-01", "2024-12-31")
    y = datasets.seasonal_simulation(len(days), 5, seed)
    y[days.isin(USFederalHolidayCalendar().holidays())] = np.nan
    return Case(f"business days with holidays, n = {len(days):,}", y, (1, 0, 1), (0, 1, 1, 5))
