"""Identify, fit and forecast seasonal ARIMA models."""

from lagscope.errors import LagscopeError

# Lazy, so that the launcher and `--help` do not wait for pandas and Numba.
lazy from lagscope.forecasting.automatic import search
lazy from lagscope.model.estimation import fit
lazy from lagscope.reading.reader import read_series

__all__ = ["LagscopeError", "fit", "read_series", "search"]
