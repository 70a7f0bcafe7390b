"""The sliders as plain values: where each stands, where it can go, and what a move does to the analysis."""

from collections.abc import Iterable, Mapping, Sequence
from math import log1p
from typing import Any

from components.controls import HIGHEST_ORDERS, ORDERS, slider_name
from lagscope.errors import ModelError
from lagscope.formatting import number, signed
from lagscope.identify.choices import Choices
from lagscope.identify.periods import FAMILIAR
from lagscope.model.spec import MAX_LAG, MAX_SEASONS, ORDINARY_FIELDS, SEASONAL_FIELDS, Spec
from lagscope.project.analysis import Analysis
from lagscope.selection.criteria import CRITERIA, NO_SUPPORT, Criterion
from lagscope.selection.landscape import Axis, Profile

Json = dict[str, Any]
# A slider's name and its new value.
Move = tuple[str, int]

_USUAL_PERIODS = (2, 6, *FAMILIAR)
_AXES = {
    slider_name(name, season): (name, season)
    for season in range(MAX_SEASONS)
    for name in (SEASONAL_FIELDS if season else ORDERS)
}


def moved(analysis: Analysis, moves: Iterable[Move], periods: Sequence[int]) -> Analysis:
    """`periods` are those on the sliders before the moves."""
    choices = analysis.choices
    for slider, value in moves:
        name, season = _AXES[slider]
        if name != "m":
            choices = choices.with_orders(season, **{name: value})
        elif 1 <= value <= MAX_LAG:
            choices = choices.with_period(season, value, periods)
            periods = [m for m in choices.periods(()) if m > 1]
        else:
            raise ModelError(f"A season cannot have {value:,} steps. Choose m from 1 to {MAX_LAG:,}.")
    return analysis.with_choices(choices)


def standings(spec: Spec, choices: Choices) -> dict[str, Json]:
    """What a move of one slider can change about any of them."""
    return {
        slider: {
            "value": getattr(spec if name in ORDINARY_FIELDS else spec.season(season), name),
            "auto": choices.order(name, season) is None,
            "disabled": name in "PDQ" and spec.m == 1,
            "words": _words(spec, name, season),
        }
        for slider, (name, season) in _AXES.items()
        if season < max(len(spec.seasons), 1)
    }


def sliders(spec: Spec, choices: Choices, likely: Sequence[int], length: int) -> dict[str, Json]:
    """In the order of the page. `likely` are periods, and `length` is that of the series."""
    found = standings(spec, choices)
    for slider, standing in found.items():
        name, season = _AXES[slider]
        _, top, explanation = ORDERS[name]
        standing |= {"letter": name, "season": season, "help": explanation}
        if name == "m":
            standing |= {"stops": _period_stops(spec, season, likely, length), "likely": list(likely)}
        else:
            standing["stops"] = list(range(max(top, standing["value"]) + 1))
    return found


def _words(spec: Spec, name: str, season: int) -> str:
    words = ORDERS[name][0]
    if name == "m" and season:
        return f"length of season {season + 1}"
    if name in "PDQ" and spec.seasons[1:]:
        return f"{words.removeprefix('seasonal ')} at {spec.season(season).m}"
    return words


def _period_stops(spec: Spec, season: int, likely: Sequence[int], length: int) -> list[int]:
    """Among several seasons there is no stop at 1, which would take the row from under the hand."""
    usual = [m for m in _USUAL_PERIODS if 2 * m <= length]
    taken = {1, *spec.periods} if spec.seasons[1:] else set()
    return sorted({1, *usual, *likely} - taken | {spec.season(season).m})


def steps(spec: Spec, choices: Choices) -> list[Move]:
    """Every move of one stop but those of m."""
    return [
        (slider, value)
        for slider, standing in standings(spec, choices).items()
        if (name := _AXES[slider][0]) != "m" and not standing["disabled"]
        for value in (standing["value"] + 1, standing["value"] - 1)
        if 0 <= value <= ORDERS[name][1]
    ]


def tops(spec: Spec) -> dict[Axis, int]:
    """The sliders that have bars, and the last position of each."""
    return {
        (name, season): HIGHEST_ORDERS[name]
        for name, season in _AXES.values()
        if name in HIGHEST_ORDERS and (name.islower() or season < len(spec.seasons))
    }


def bars(profiles: Mapping[Axis, Profile], criterion: Criterion) -> dict[str, Json]:
    """On one logarithmic scale for all sliders, so that a gap of 2 shows beside one of 200."""
    values = [height.value for profile in profiles.values() for height in profile.heights.values()]
    lowest = min(values)
    span = log1p(max(max(values) - lowest, NO_SUPPORT) / NO_SUPPORT)
    found = {}
    for (name, season), profile in profiles.items():
        best, each = profile.best, {}
        for order, height in profile.heights.items():
            note = ", the lowest" if order == best else ""
            if height.is_sound and best is not None and order != best:
                note = f" ({signed(height.value - profile.heights[best].value)})"
            if height.note:
                note += f"; {height.note}"
            each[str(order)] = {
                "size": log1p((height.value - lowest) / NO_SUPPORT) / span,
                "kind": "best" if order == best else "sound" if height.is_sound else "unsound",
                "title": f"{name} = {order}: {CRITERIA[criterion]} {number(height.value)}{note}",
            }
        found[slider_name(name, season)] = each
    return found
