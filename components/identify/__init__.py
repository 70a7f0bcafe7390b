"""The parts of the Stationarity and ACF / PACF pages."""
