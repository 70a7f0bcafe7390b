"""The downloads of the Forecast page."""
