"""A regressor's curve, and whether its effect differs by date."""

import numpy as np

from components.regressors.state import number_setting, term_choice
from components.workspace import Workspace
from lagscope.errors import LagscopeError
from lagscope.regressors.bending import curves_for, splits_for
from lagscope.regressors.periods import Periods
from lagscope.regressors.plan import Term

CURVES = {
    "linear": "As it is",
    "square": "With its square",
    "log": "Its log",
    "degrees": "Heating and cooling",
}


def show(work: Workspace, term: Term) -> None:
    try:
        design = work.design
    except LagscopeError:
        design = None  # The present choice may be the cause, and must stay within reach.
    offered = curves_for(term, design.bases[term.name]) if design else ["linear"]
    if len(curves := {curve: CURVES[curve] for curve in (*offered, term.curve)}) > 1:
        explanation = "Heating and cooling gives the degrees below and above a threshold an effect each."
        term_choice("Curve", term, "curve", curves, help=explanation, width=200)
    if term.curve == "degrees":
        fitted = f"{design.bends[term.name].threshold:g}, fitted" if design else "Fitted"
        usual = design.bases[term.name][term.name] if design else np.ones(1)
        number_setting("Threshold", term, "threshold", usual, placeholder=fitted)
    if splits := list(dict.fromkeys([*splits_for(Periods.of(work.series)), *filter(None, [term.by])])):
        words = {"": "Nothing"} | {split: split.capitalize() for split in splits}
        explanation = "Days off are weekends, and the holidays of a country chosen on the Calendar tab."
        term_choice("Differs by", term, "by", words, width=160, help=explanation)
