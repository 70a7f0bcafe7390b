"""Numbers as the Model page prints them, with real minus signs."""

from math import isfinite

MISSING = "–"


def number(value: float, style: str = ",.1f") -> str:
    return format(value, style).replace("-", "−") if isfinite(value) else MISSING


def signed(change: float) -> str:
    return number(change, "+,.1f" if abs(change) < 1000 else "+,.0f")


def estimate(value: float) -> str:
    """Three decimals where coefficients usually lie, and four digits elsewhere."""
    return number(value, ".3f" if 0.001 <= abs(value) < 100 else ".4g")
