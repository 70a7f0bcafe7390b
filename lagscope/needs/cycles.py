"""What repeats beside the first season: the year, a further season, paydays, and the shape of each month."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.identify.periods import LONGEST_FACTOR, find_periods
from lagscope.model.spec import Season
from lagscope.needs.finding import DECISIVE_GAIN, Finding
from lagscope.needs.pilot import Pilot, rough_fit
from lagscope.regressors.builtin import columns_of, most_waves
from lagscope.regressors.periods import Periods
from lagscope.regressors.plan import Calendar, Fourier, Paydays, Term
from lagscope.series.timeseries import interpolated
from lagscope.wording import counted, listed

MOST_WAVES, VALUES_PER_WAVE = 20, 8
# A pair of waves is worth this much, as by the AIC: a forecast suffers more from too few than from too many.
PRICE_OF_WAVES = 4.0
# A further season is judged on the latest so many of its cycles, and needs the fewest.
FEWEST_CYCLES, LATEST_CYCLES, LATEST_VALUES = 2, 12, 2_000
FEWEST_FOR_FURTHER_PERIODS = 300
PAYDAYS = ((1,), (5,), (10,), (15,), (20,), (25,), (31,), (1, 15), (15, 31))


def matrix_of(terms: tuple[Term, ...], periods: Periods) -> Array:
    columns = [column for term in terms for column in columns_of(term, periods, None).values()]
    return np.column_stack([np.zeros((len(periods), 0)), *columns])


def find_waves(
    pilot: Pilot, periods: Periods, name: str, length: float, most: int = MOST_WAVES
) -> Finding | None:
    """A cycle as Fourier terms."""
    most = min(most, most_waves(length - 1), pilot.fit.nobs // VALUES_PER_WAVE)
    if most < 1:
        return None
    columns = matrix_of((Fourier(length, most),), periods)
    weighing = pilot.weigh(columns)
    gains = np.cumsum([weighing.take(position) for position in range(2 * most)])[1::2]
    pairs, n = np.arange(1, most + 1), pilot.fit.nobs - pilot.columns.shape[1]
    order = int(np.argmax(gains - PRICE_OF_WAVES * pairs * n / np.maximum(n - 2 * pairs - 4, 1))) + 1
    gain = float((gains - 2 * pilot.price * pairs).max())
    effect = columns[:, : 2 * order] @ pilot.with_columns(columns[:, : 2 * order]).beta[-2 * order :]
    cycle, form = pd.Series(effect, periods.starts).iloc[: round(length)], "%B" if name == "Year" else "%A"
    high, low = (f"{date:{form}}" for date in (cycle.idxmax(), cycle.idxmin()))
    sentence = (
        f"A pattern repeats every {name.lower()}: {pilot.felt(cycle.max())} at its peak in {high} and "
        f"{pilot.felt(cycle.min())} in {low}, drawn with {counted(order, 'pair')} of waves."
    )
    # The calendar names this cycle in advance, so it needs less evidence than what is searched for.
    terms = (Fourier(length, order),)
    return Finding(
        name, sentence, gain, pilot.picture(effect, round(length)), terms, None, gain > pilot.price
    )


def find_further_season(pilot: Pilot, periods: Periods) -> Finding | None:
    """The calendar's week beside the day; without a calendar, a multiple of the first season."""
    spec, cycles = pilot.fit.spec, pilot.series.cycles
    errors = interpolated(pilot.fit.series.values)
    if cycles.day and cycles.week:
        name, m = "Week", int(cycles.week)
    elif pilot.series.step is None and spec.m > 1 and len(errors) >= FEWEST_FOR_FURTHER_PERIODS:
        multiples = (
            each.m for each in find_periods(errors, spec.m) if each.is_shown and each.m % spec.m == 0
        )
        name, m = "Second season", next((m for m in multiples if m > spec.m), 0)
    else:
        return None
    if m <= spec.m or len(errors) < FEWEST_CYCLES * m + spec.lost:
        return None
    if m > LONGEST_FACTOR:
        # The seventh wave of a week is the day's own.
        return find_waves(pilot, periods, name, m, most=6) if cycles.day else None
    latest = errors[-max(LATEST_VALUES, LATEST_CYCLES * m) :]
    one = spec.with_orders(p=2, d=0, P=int(spec.m > 1))
    two = replace(one, seasons=(*one.seasons, Season(m, (1,), 0, (1,))))
    gain = rough_fit(latest, one, pilot.monitor).bic - rough_fit(latest, two, pilot.monitor).bic
    if cycles.day:
        gain = max(gain, _weekend_gain(pilot, periods))
    swings = pd.Series(errors) - pd.Series(errors).rolling(m, center=True, min_periods=1).mean()
    profile = swings.groupby(np.arange(len(errors)) % m).transform("mean").to_numpy()
    cycle = f"every week, or {m:,} steps" if cycles.day else f"every {m:,} steps"
    sentence = f"A pattern also repeats {cycle}. It gets a season of its own."
    return Finding(name, sentence, gain, pilot.picture(profile, m), (), m, gain > pilot.price)


def _weekend_gain(pilot: Pilot, periods: Periods) -> float:
    """A weekend that differs smoothly hides from a seasonal factor under noise, but not from three terms."""
    day = matrix_of((Fourier(float(pilot.series.cycles.day or 0), 1),), periods)
    is_weekend = np.asarray(pd.DatetimeIndex(periods.starts).day_of_week > 4)[:, None]
    columns = np.where(is_weekend, np.column_stack([np.ones(len(day)), day]), 0.0)
    weighing = pilot.weigh(columns)
    return float(sum(weighing.take(position) - pilot.price for position in range(columns.shape[1])))


def find_paydays(pilot: Pilot, periods: Periods) -> Finding | None:
    terms = [
        Paydays(days, lasts=lasts)
        for days in PAYDAYS
        for lasts in (1, 3, 7, 12)
        if lasts >= periods.days_each
    ]
    columns = matrix_of(tuple(terms), periods)
    gains = pilot.weigh(columns).gains() - pilot.price - 2 * np.log(len(terms))
    term, column, gain = terms[gains.argmax()], columns[:, gains.argmax()], float(gains.max())
    days = listed(("the last day" if day == 31 else f"day {day}" for day in term.days), len(term.days))
    size = pilot.felt(pilot.with_columns(column).beta[-1])
    sentence = f"From {days} of each month, values differ by {size} for {counted(term.lasts, 'day')}."
    return Finding(
        "Paydays", sentence, gain, pilot.series.data[column > 0], (term,), None, gain > pilot.price
    )


def find_month_shape(pilot: Pilot, periods: Periods, term: Calendar) -> Finding:
    """Easter or trading days, in monthly and quarterly rows."""
    column = matrix_of((term,), periods)
    gain = float(pilot.weigh(column).gains()[0]) - pilot.price
    beta = pilot.with_columns(column).beta[-1]
    if term.name == "Easter":
        name, sentence = "Easter", f"Easter moves the period that it falls in by {pilot.felt(beta)}."
        picture = pilot.series.data[column[:, 0] > 0]
    else:
        name, sentence = "Trading days", f"Each working day more moves a period by {pilot.felt(beta)}."
        picture = pilot.picture(beta * (column[:, 0] - column.mean()), pilot.series.period)
    # The season already holds most of either effect, so what is left must be large to change a forecast.
    return Finding(name, sentence, gain, picture, (term,), None, gain > 2 * DECISIVE_GAIN)
