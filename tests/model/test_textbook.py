"""Every case fitted by R's `arima` in tests/reference/textbook.json."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lagscope import fit

CASES = json.loads((Path(__file__).parents[1] / "reference" / "textbook.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_matches_r(case):
    exog, future = (case[key] and pd.DataFrame(case[key]) for key in ("exog", "future_exog"))
    model = fit(
        np.array(case["y"], dtype=float), case["order"], case["seasonal_order"], case["constant"], exog
    )

    assert model.converged
    assert model.nobs == case["nobs"]
    assert model.loglik == pytest.approx(case["loglik"], abs=0.01)
    assert [model.aic, model.aicc, model.bic] == pytest.approx(
        [case["aic"], case["aicc"], case["bic"]], abs=0.02
    )
    assert model.sigma2 == pytest.approx(case["sigma2"], rel=1e-3)

    table = model.coefficients.rename(index={"mean": "intercept"})
    assert table["std_error"].to_dict() == pytest.approx(case["standard_errors"], rel=0.02)
    assert ((table["estimate"] - pd.Series(case["coefficients"])).abs() < 0.01 * table["std_error"]).all()

    forecast = model.predict(12, future)
    assert (np.abs(forecast.center - case["forecast"]) < 0.01 * np.array(case["forecast_se"])).all()
    assert np.sqrt(forecast.variance) == pytest.approx(case["forecast_se"], rel=0.01)
