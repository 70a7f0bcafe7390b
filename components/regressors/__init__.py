"""The regressors panel, which the Model and the Forecast page share."""

from components.regressors.drawer import panel
from components.regressors.state import opener

__all__ = ["opener", "panel"]
