"""Named futures of the regressors."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lagscope.errors import DataError
from lagscope.regressors.future import Future
from lagscope.regressors.periods import date_text, describe
from lagscope.regressors.plan import Change, Entry, Scenario
from lagscope.regressors.term_columns import is_flag
from lagscope.regressors.typed import typed_number
from lagscope.regressors.uploaded import value_text
from lagscope.series.zones import wall_clock

BASELINE = "As planned"
MOST_SCENARIOS = 6


def with_change(scenarios: tuple[Scenario, ...], name: str, change: Change) -> tuple[Scenario, ...]:
    """Add to the scenario of this name, which is added if it is new."""
    name = name.strip()
    if name in ("", BASELINE):
        raise DataError("Give the scenario a name of its own, such as “No promotion”.")
    named = {scenario.name: scenario for scenario in scenarios}
    if name not in named and len(named) >= MOST_SCENARIOS:
        raise DataError(f"One chart holds {MOST_SCENARIOS} scenarios. Remove one first.")
    scenario, place = named.get(name, Scenario(name)), (change.name, change.first, change.last)
    kept = (old for old in scenario.changes if (old.name, old.first, old.last) != place)
    named[name] = replace(scenario, changes=(*kept, change))
    return tuple(named.values())


def typed_change(future: Future, name: str, text: str) -> Change:
    """On all dates: a level, a number, or with a sign and a percent sign a change from the plan."""
    if name in future.values and future.values[name].levels:
        return Change(name, text)
    usual, text = future.bases[name][name], text.strip()
    if not text.endswith("%"):
        return Change(name, typed_number(name, text, usual))
    if is_flag(usual):
        raise DataError(f"“{name}” is on or off, and has no percentage. Give 1 or 0.")
    if not text.startswith(("+", "-", "−")):
        raise DataError(f"For a change from the plan write +{text} or -{text}. Write a value without the %.")
    return Change(name, typed_number(name, text[:-1].removeprefix("+"), np.ones(1)), is_percent=True)


def under(future: Future, scenario: Scenario) -> Future:
    """A later change wins. Changed values keep their errors, or a narrower fan would move the mean."""
    inputs, entries = future.inputs, []
    for change in scenario.changes:
        for date, planned in _planned(change, future, inputs).items():
            value = planned * (1 + float(change.value) / 100) if change.is_percent else change.value
            entries.append(Entry(change.name, date_text(date), value))
    return replace(future.with_entries(tuple(entries)), projections=future.projections)


def summary(scenario: Scenario, future: Future) -> str:
    """The changes in words, and whether some of them have nothing to act on."""
    inputs, is_idle = future.inputs, False
    dates: dict[str, list[str]] = {}
    open_ended = {}
    for change in scenario.changes:
        reached, what = _planned(change, future, inputs).index, _what(change)
        is_idle |= reached.empty
        if not reached.empty:
            dates.setdefault(what, []).extend(map(date_text, reached))
            if change.last is None and len(dates[what]) == len(reached):
                open_ended[what] = f"from {change.first} on" if change.first else "throughout"
            else:
                open_ended.pop(what, None)
    sentences = [
        f"{what} {open_ended.get(what) or 'on ' + describe(pd.Index(sorted(set(days))))}."
        for what, days in dates.items()
    ]
    if is_idle:
        sentences.append("Changes outside the horizon, or to a removed regressor, are not applied.")
    return " ".join(sentences)


def _what(change: Change) -> str:
    if not change.is_percent:
        return f"{change.name} is {value_text(change.value)}"
    percent = float(change.value)
    return f"{change.name} is {abs(percent):g}% {'below' if percent < 0 else 'above'} the plan"


def _planned(change: Change, future: Future, inputs: pd.DataFrame) -> pd.Series:
    """The plan's values on the dates that a change reaches."""
    if change.name not in inputs:
        return pd.Series()
    planned, periods = inputs[change.name], future.periods
    if change.is_percent and (planned.dtype.kind != "f" or isinstance(change.value, str)):
        raise DataError(f"“{change.name}” is text, and has no percentage. Remove that scenario.")
    labels = wall_clock(future.index) if periods.is_dated else future.index
    first = periods.parse([change.first])[0] if change.first else labels.min()
    last = periods.parse([change.last])[0] if change.last else labels.max()
    return planned[(labels >= first) & (labels <= last)]
