"""Series that the tests of diagnostics share."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from lagscope import fit

TEXTBOOK = {
    case["name"]: case
    for case in json.loads((Path(__file__).parents[1] / "reference" / "textbook.json").read_text())
}
AIRLINE = np.exp(TEXTBOOK["log AirPassengers"]["y"])


def textbook_fit(name):
    case = TEXTBOOK[name]
    exog = case["exog"] and pd.DataFrame(case["exog"])
    return fit(
        np.array(case["y"], dtype=float), case["order"], case["seasonal_order"], case["constant"], exog
    )


def arma(n, ar=(), ma=(), seed=0):
    noise = np.random.default_rng(seed).standard_normal(n + 300)
    return lfilter([1, *ma], [1, *-np.array(ar)], noise)[300:]
