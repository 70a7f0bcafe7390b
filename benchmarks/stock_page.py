"""The page that one would write first: seven sliders, statsmodels' default fit and four Plotly charts."""

import json
import os

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from statsmodels.tsa.statespace.sarimax import SARIMAX
from statsmodels.tsa.stattools import acf, pacf

LAGS = 24
TOPS = {"p": 12, "d": 2, "q": 12, "P": 3, "D": 2, "Q": 3, "m": 366}


@st.cache_data
def read(path: str) -> pd.Series:
    return (
        pd.read_csv(path, index_col=0, parse_dates=True)
        .iloc[:, 0]
        .pipe(lambda y: y.asfreq(y.index.inferred_freq))
    )


st.set_page_config(layout="wide")
y = read(os.environ["STOCK_FILE"])
start = json.loads(os.environ["STOCK_ORDERS"])
p, d, q, P, D, Q, m = (
    st.sidebar.slider(name, 0, top, start[name], key=f"order_{name}") for name, top in TOPS.items()
)
fit = SARIMAX(y, order=(p, d, q), seasonal_order=(P, D, Q, m)).fit(disp=False)
st.write(f"AIC {fit.aic:.1f}")
residuals = fit.resid.iloc[d + D * m :]
lags = np.arange(LAGS + 1)
figures = [
    go.Figure([go.Scatter(x=y.index, y=y), go.Scatter(x=y.index, y=fit.fittedvalues)]),
    go.Figure(go.Scatter(x=residuals.index, y=residuals)),
    go.Figure(go.Bar(x=lags, y=acf(residuals, nlags=LAGS))),
    go.Figure(go.Bar(x=lags, y=pacf(residuals, nlags=LAGS))),
]
for number, (column, figure) in enumerate(zip(st.columns(2) * 2, figures, strict=True)):
    column.plotly_chart(figure, key=f"chart_{number}", height=300)
