"""Search over orders, backtests and blended forecasts."""
