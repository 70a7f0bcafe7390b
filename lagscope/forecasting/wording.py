"""A forecast in words and figures, for the page and the report alike."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagscope.forecasting.outlook import Outlook
from lagscope.formatting import number, number_format
from lagscope.reading.spelling.words import kind_of
from lagscope.wording import counted


@dataclass(frozen=True)
class Lead:
    """A figure that a forecast opens with. `interval` is empty for a certain one."""

    title: str
    figure: str
    interval: str = ""


def leads(outlook: Outlook) -> list[Lead]:
    """The next period, and the total over the horizon: for a price or a rate, the average."""
    level = outlook.options.level
    band = outlook.band(level)
    band = band[np.isfinite(band["forecast"])].dropna()
    if band.empty:
        return []
    found = [_lead(outlook.series.label(band.index[0]), band.iloc[0], level)]
    if len(band) > 1:
        is_level = kind_of(str(outlook.series.data.name)) in ("level", "price")
        average = outlook.options.average or is_level
        whole = outlook.totals_over("horizon", average).iloc[0]
        title = f"{'Average' if average else 'Total'} over {counted(whole['steps'], 'step')}"
        found += [_lead(title, whole, level)] if np.isfinite(whole["forecast"]) else []
    return found


def _lead(title: str, row: pd.Series, level: float) -> Lead:
    style = number_format(row[["forecast", "lower", "upper"]])
    ends = row[["lower", "upper"]].to_numpy()
    is_whole = np.all(np.abs(ends) < 1e15) and not np.any(ends % 1)
    lower, upper = (number(end, ",.0f" if is_whole else style) for end in ends)
    top = f"to {upper}" if np.isfinite(row["upper"]) else "upwards, without limit"
    interval = f"{level:g}% interval from {lower} {top}" if lower != upper else ""
    return Lead(title, number(row["forecast"], style), interval)


def headline(outlook: Outlook) -> tuple[str, str] | None:
    """The first lead's date and figure, and the rest in sentences."""
    if not (found := leads(outlook)):
        return None
    titles = [f"{each.title}: {each.figure}" for each in found]
    rests = [f", with its {each.interval}." if each.interval else "." for each in found]
    return titles[0], " ".join([rests[0], *map(str.__add__, titles[1:], rests[1:], strict=True)])


def headings(outlook: Outlook) -> dict[str, str]:
    """For the columns of `Outlook.table`."""
    bounds = {name: f"{name.replace('_', ' ').title()}%" for name in outlook.table.columns[1:]}
    return {"forecast": f"Forecast ({outlook.point})" if outlook.model.is_skewed else "Forecast", **bounds}
