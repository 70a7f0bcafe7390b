"""The periodogram."""

from dataclasses import dataclass

import numpy as np
from scipy.fft import next_fast_len, rfft

from lagscope.arrays import Array
from lagscope.identify.scaling import detrended, standardised

# Short series are padded with zeros, since a season's frequency rarely is a multiple of 1/n.
FEWEST_FREQUENCIES = 2_048


@dataclass(frozen=True, eq=False)
class Periodogram:
    """The power at each period from n/2 down to 2, in units of what white noise has on average."""

    periods: Array
    power: Array

    def at(self, period: int) -> float:
        return float(self.power[np.abs(self.periods - period).argmin()])


def periodogram(values: Array) -> Periodogram:
    """Of values without gaps, around their trend line."""
    n = len(values)
    size = 2 * next_fast_len(max(n, FEWEST_FREQUENCIES))
    cycles = np.arange(int(np.ceil(2 * size / n)), size // 2 + 1)
    return Periodogram(size / cycles, np.abs(rfft(standardised(detrended(values)), size)[cycles]) ** 2 / n)
