"""Numbers as the Model page prints them, with real minus signs."""

from math import isfinite

MISSING = "–"
_STYLES_BELOW = ((0.01, ".3g"), (100, ".3f"), (1000, ".1f"), (1e7, ",.0f"))


def number(value: float, style: str = ",.1f") -> str:
    return format(value, style).replace("-", "−") if isfinite(value) else MISSING


def signed(change: float) -> str:
    return number(change, "+,.1f" if abs(change) < 1000 else "+,.0f")


def estimate(value: float) -> str:
    """Three decimals where coefficients usually lie, and an exponent only at the extremes."""
    return number(value, next((style for limit, style in _STYLES_BELOW if abs(value) < limit), ".4g"))


def table(headings: list[str], rows: list[list[str]], first_alignment: str = ":-") -> str:
    """As Markdown, which the browser draws far sooner than a data grid."""
    alignments = [first_alignment, *["-:"] * (len(headings) - 1)]
    return "\n".join(f"|{'|'.join(row)}|" for row in [headings, alignments, *rows])
