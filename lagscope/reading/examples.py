"""Data to try Lagscope with, each as a file that goes through the ordinary reader."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

import numpy as np
import pandas as pd
lazy import holidays
lazy from statsmodels.datasets import co2, sunspots

from lagscope.reading.options import Source

SHOP_HISTORY = ("2022-01-01", "2024-12-31")
SHOP_FUTURE_DAYS = 56
# What each column adds to a day's sales in the simulation.
SHOP_EFFECTS = {"Holiday": -140.0, "Payday": 60.0, "Promotion": 110.0}
LOAD_WEEKS = 8
HOTEL_CLOSED = pd.Timestamp("2020-04-01")


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    credit: str
    file_name: str
    write: Callable[[], str] | None = None  # None for a file that comes with the package

    @cached_property
    def source(self) -> Source:
        packaged = files("lagscope.reading") / "data" / self.file_name
        return Source(self.file_name, (self.write() if self.write else packaged.read_text("utf-8")).encode())


def _co2() -> str:
    return str(co2.load_pandas().data["co2"].rename("CO₂ (ppm)").to_csv(index_label="Week"))


def _sunspots() -> str:
    table = sunspots.load_pandas().data.astype({"YEAR": int})
    return str(table.to_csv(index=False, header=["Year", "Sunspots"]))


def _shop() -> str:
    random = np.random.default_rng(2022)
    history = len(pd.date_range(*SHOP_HISTORY))
    days = pd.date_range(SHOP_HISTORY[0], periods=history + SHOP_FUTURE_DAYS, name="Date")
    promotion_starts = np.cumsum(random.integers(18, 40, size=len(days) // 18))
    columns = pd.DataFrame(
        {
            "Holiday": days.isin(pd.to_datetime(list(holidays.US(years=set(days.year), observed=False)))),
            "Payday": (days.day == 15) | days.is_month_end,
            "Promotion": np.isin(np.arange(len(days)), promotion_starts[:, None] + np.arange(5)),
        },
        index=days,
    ).astype(int)
    shocks = random.normal(0, 22, len(days))
    noise = np.convolve(shocks, 0.55 ** np.arange(40))[: len(days)]
    weekday = np.array([-45, -60, -40, -10, 55, 130, -30])[days.day_of_week]
    level = 520 + 0.08 * np.arange(len(days))
    sales = (level + weekday + noise + columns @ pd.Series(SHOP_EFFECTS)).round().astype("Int64")
    columns.insert(0, "Sales", sales.iloc[:history])
    return columns.to_csv()


def _load() -> str:
    hours = pd.date_range("2024-01-08", periods=LOAD_WEEKS * 168, freq="h", name="Hour")
    hour, is_weekend = hours.hour.to_numpy(), hours.day_of_week >= 5

    def peak(at: float, width: float) -> np.ndarray:
        return np.asarray(np.exp(-(((hour - at) / width) ** 2)))

    day = 160 * peak(18.5, 2.5) + np.where(
        is_weekend, 110 * peak(12, 4), 190 * peak(8.5, 2) + 210 * peak(13, 4)
    )
    shocks = np.random.default_rng(2024).normal(0, 8, len(hours))
    noise = np.convolve(shocks, 0.8 ** np.arange(60))[: len(hours)]
    return pd.Series(600 + day + noise, hours, name="Load (MW)").round(1).to_csv()


def _hotel() -> str:
    months = pd.date_range("2012-01-01", "2024-12-01", freq="MS", name="Month")
    season = np.array([-30, -24, -12, -2, 10, 22, 36, 38, 14, -4, -24, -24])[months.month - 1] / 100
    shocks = np.random.default_rng(2012).normal(0, 0.025, len(months))
    noise = np.convolve(shocks, 0.5 ** np.arange(20))[: len(months)]
    since = np.arange(len(months)) - int(months.searchsorted(HOTEL_CLOSED))
    lost = np.where(since >= 0, 0.92 * 0.86 ** np.maximum(since - 2, 0), 0)
    nights = 8_000 * np.exp(0.003 * np.arange(len(months)) + season + noise) * (1 - lost)
    return pd.Series(nights.round().astype(int), months, name="Nights").to_csv()


EXAMPLES = {
    "airline": Example(
        "Airline passengers",
        "Monthly, 1949 to 1960. The textbook case: a trend and a growing season.",
        "Box and Jenkins (1976), Time Series Analysis, Series G, as in R's datasets package. In thousands.",
        "airline.csv",
    ),
    "co2": Example(
        "CO₂ at Mauna Loa",
        "Weekly, 1958 to 2001. A long season, and some missing weeks.",
        "Keeling and Whorf (2004), Scripps Institution of Oceanography, from statsmodels' data sets.",
        "co2.csv",
        _co2,
    ),
    "sunspots": Example(
        "Sunspots",
        "Yearly, 1700 to 2008. A cycle of about eleven years that is not a season.",
        "US National Geophysical Data Center, from statsmodels' data sets.",
        "sunspots.csv",
        _sunspots,
    ),
    "shop": Example(
        "Shop sales (simulated)",
        "Daily, with holiday, payday and promotion columns and their future values.",
        "Simulated by Lagscope: not the figures of a real shop.",
        "shop_simulated.csv",
        _shop,
    ),
    "nile": Example(
        "The Nile",
        "Yearly, 1871 to 1970. What looks like a wandering level is one step down, in 1899.",
        "Durbin and Koopman (2001), Time Series Analysis by State Space Methods, as in R's datasets package. "
        "The flow at Aswan, in 10⁸ m³.",
        "nile.csv",
    ),
    "lynx": Example(
        "Canadian lynx",
        "Yearly, 1821 to 1934. Take the log, and two AR terms draw a ten-year cycle.",
        "Brockwell and Davis (1991), Time Series: Theory and Methods, Series G, as in R's datasets package. "
        "Lynx trapped.",
        "lynx.csv",
    ),
    "sales": Example(
        "Sales and an indicator",
        "No dates. Add the indicator as a regressor: it acts three steps later, then fades.",
        "Box and Jenkins (1976), Time Series Analysis, Series M, as in R's datasets package.",
        "sales.csv",
    ),
    "load": Example(
        "Electric load (simulated)",
        "Hourly, for eight weeks. Two seasons at once: the day and the week.",
        "Simulated by Lagscope: not the figures of a real grid.",
        "load_simulated.csv",
        _load,
    ),
    "hotel": Example(
        "Hotel nights (simulated)",
        "Monthly, with a collapse in 2020 that must not be taken for a season or a trend.",
        "Simulated by Lagscope: not the figures of a real hotel.",
        "hotel_simulated.csv",
        _hotel,
    ),
}


def example_of(source: Source) -> Example | None:
    """The example that `source` is, if it is one."""
    named = (example for example in EXAMPLES.values() if example.file_name == source.name)
    return next((example for example in named if example.source == source), None)
