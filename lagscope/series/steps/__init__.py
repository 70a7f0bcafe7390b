"""The steps from bytes to a series. `lagscope.series.reading` runs them in order."""
