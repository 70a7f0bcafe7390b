"""The words on the buttons that mend a plan of regressors."""

from components import text
from lagscope.regressors.plan import Action, Remedy

LABELS: dict[Action, str] = {
    "remove": "Remove {}",
    "leave out": "Leave out {}",
    "join": "Join them to {}",
    "continue": "Use them as the future of {}",
    "set aside": "Leave {} out of the fit",
    "skip holidays": "Go on without them",
    "interpolate": "Interpolate",
    "hold": "Carry the last value on",
    "zero": "Blank means none",
    "hold ahead": "Hold the last values",
    "switch off": "Switch {} off",
    "switch off and hold": "Switch {} off, and hold the others",
    "keep on": "Keep {} on",
    "keep on and hold": "Keep {} on, and hold the others",
    "forecast": "Forecast them",
    "forecast and hold": "Forecast the numbers, hold the text",
}


def label(remedy: Remedy) -> str:
    return text.markdown(LABELS[remedy.action].format(remedy.subject))
