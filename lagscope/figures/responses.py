"""What one change does to a series, step by step."""

import pandas as pd

from lagscope.figures import base
from lagscope.figures.base import Figure


def response_figure(response: pd.DataFrame, unit: str) -> Figure:
    """Bars for the column `effect`, over the band of `lower` and `upper` where the table has one."""
    steps = response.index
    traces = [base.bars(steps, response["effect"], "Effect", width=0.5)]
    if "lower" in response:
        traces += base.band(steps, response["lower"], response["upper"], "95% band", base.ORANGE, 0.3)
    layout = {"xaxis": base.axis("Steps later"), "yaxis": base.axis(f"Effect on {unit}", zeroline=True)}
    return Figure(traces, layout | {"showlegend": False, "hovermode": "x"}, height=220)
