"""Analyses of earlier project formats, as plain values of today's."""

from typing import Any

from lagscope.project.records import Mismatch

_SEASONAL_FIELDS = {"m": "m", "seasonal_ar": "ar", "D": "D", "seasonal_ma": "ma"}
_FORMER_DEFAULTS: dict[str, dict[str, Any]] = {
    "column": {"known": False, "spread": False, "any_case": False},
    "holidays": {"unlisted": "all none"},
}


def from_format_1(document: dict[str, Any]) -> dict[str, Any]:
    """The blend was a switch, and kept to none of the user's choices. A model had one season.

    Nothing was found and added, and no limit applied unasked.
    """
    try:
        analysis = document["analysis"]
        forecast, pins = analysis.setdefault("forecast", {}), analysis.get("pins", [])
        forecast.setdefault("floor", False)
        analysis |= {
            "choices": _with_seasons(analysis.get("choices", {}), None),
            "needs": {"automatic": False},
        }
        if forecast.pop("blend", False):
            forecast["method"], analysis["adopted"] = "blend", analysis["choices"]
        for scenario in forecast.get("scenarios", []):  # It listed its values date by date.
            scenario["changes"] = [
                {"name": each["name"], "value": each["value"], "first": each["date"], "last": each["date"]}
                for each in scenario.pop("entries", [])
            ]
        for pin in pins:
            pin["spec"] = _with_seasons(pin.get("spec", {}), 1)
        for holder in (analysis, *pins):
            for term in holder.get("plan", {}).get("terms", []):
                term |= _FORMER_DEFAULTS.get(term["kind"], {}) | term
    except AttributeError, KeyError, TypeError, ValueError:
        raise Mismatch("analysis has a value of the wrong kind") from None
    return document | {"model": _with_seasons(document.get("model"), 1)}


def _with_seasons(model: Any, default_m: int | None) -> Any:
    """Anything but a record passes as it is, to be refused where its kind is checked."""
    if not isinstance(model, dict):
        return model
    season = {"m": default_m} | {new: model[old] for old, new in _SEASONAL_FIELDS.items() if old in model}
    return {name: model[name] for name in model if name not in _SEASONAL_FIELDS} | {"seasons": [season]}
