"""Stationarity, seasonal periods, correlograms and suggested orders."""
