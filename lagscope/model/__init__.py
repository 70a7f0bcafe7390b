"""Regression with SARIMA errors: specification, estimation, diagnostics and forecasts."""
