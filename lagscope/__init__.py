"""Identify, fit and forecast seasonal ARIMA models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lagscope.errors import LagscopeError

if TYPE_CHECKING:
    from lagscope.model.estimation import fit
    from lagscope.selection.search import search
    from lagscope.series.reading import read_series

__all__ = ["LagscopeError", "fit", "read_series", "search"]

# Loaded on first use, so that the launcher and `--help` do not wait for pandas and Numba.
_HOMES = {"fit": "model.estimation", "read_series": "series.reading", "search": "selection.search"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lagscope' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"lagscope.{_HOMES[name]}"), name)
    return globals()[name]
