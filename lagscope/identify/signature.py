"""The textbook pattern that best explains a correlogram, at the ordinary and at the seasonal lags."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from lagscope.arrays import Array
from lagscope.identify.correlogram import Correlogram
from lagscope.identify.patterns import Pattern, predictor, support
from lagscope.identify.state import State
from lagscope.model.autocorrelation import arma_autocorrelation, partial_autocorrelation
from lagscope.model.simulate import Process

# Shares of the evidence among the patterns.
CLEAR, LIKELY = 0.85, 0.6
# An ACF that is above this for so many lags looks as if it needed a difference.
PERSISTENT, PERSISTENT_LAGS = 0.5, 10
TEXTBOOK_LAGS, TEXTBOOK_SIZES = 8, (0.75, 0.5, 0.35)


@dataclass(frozen=True)
class Signature:
    """`pattern` is None while a difference is missing. `signs` are those of the bars that make it."""

    pattern: Pattern | None
    reading: str
    signs: tuple[int, ...] = ()
    shares: dict[Pattern, float] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return "not yet stationary" if self.pattern is None else name_of(self.pattern)

    def textbook(self) -> tuple[Array, Array]:
        """The ACF and PACF of a typical process of this kind and with these signs, from lag 1."""
        process = Process(ar=(0.97,))
        if self.pattern is not None:
            (p, q), terms = self.pattern, np.array([1, *TEXTBOOK_SIZES[: len(self.signs)]]) * (1, *self.signs)
            process = Process(ar=tuple(-predictor(terms[: p + 1])[1:]), ma=tuple(terms[1 : q + 1]))
        acf = arma_autocorrelation(process.ar_polynomial, process.ma_polynomial, TEXTBOOK_LAGS)
        return acf[1:], partial_autocorrelation(acf)[1:]


def name_of(pattern: Pattern) -> str:
    p, q = pattern
    return "mixed" if p and q else f"AR({p})" if p else f"MA({q})" if q else "white noise"


def signatures(
    found: Correlogram, periods: Sequence[int], state: State
) -> list[tuple[str, int, Signature | None]]:
    """The title, the step and the signature of the ordinary lags, then of each season's.

    A season has none if m is 1, or if the correlogram does not reach lag m.
    """
    steps = [1, *(m for m in periods if m <= found.lags)]
    if state.is_stationary:
        shares = zip(steps, support(found, steps), strict=True)
        read = {step: _read(found, step, each) for step, each in shares}
    else:
        reading = f"{state.outcome.capitalize()}, which hides the pattern. Try {state.move}, then read again."
        read = dict.fromkeys(steps, Signature(None, reading))
    seasonal = [(f"Lags of {m}" if periods[1:] else "Seasonal lags", m, read.get(m)) for m in periods]
    return [("Ordinary lags", 1, read[1]), *(seasonal or [("Seasonal lags", 1, None)])]


def _read(found: Correlogram, step: int, shares: dict[Pattern, float]) -> Signature:
    (best, share), *others = shares.items()
    (p, q), (p_name, q_name) = best, "pq" if step == 1 else "PQ"
    if p and q:
        reading = f"The best match has both plots decaying: {p_name} = {q_name} = 1."
    elif p:
        reading = f"The best match has a PACF that cuts off after lag {p * step}: {p_name} = {p}."
    elif q:
        reading = f"The best match has an ACF that cuts off after lag {q * step}: {q_name} = {q}."
    else:
        reading = f"No short pattern explains enough to earn a term: {p_name} = {q_name} = 0."
    lag = max(best) * step
    bar, band = (found.pacf, found.pacf_band) if p else (found.acf, found.acf_band)
    if bool(p) != bool(q) and abs(bar[lag]) <= band[lag]:
        sureness = "Unsure: that bar is inside the cone, so this rests on the other bars."
    elif share >= CLEAR:
        sureness = "No other pattern comes close."
    elif share >= LIKELY:
        sureness = f"Fairly sure; next is {name_of(others[0][0])}."
    else:
        sureness = f"Unsure: {name_of(others[0][0])} matches nearly as well."
    if step == 1 and found.lags >= PERSISTENT_LAGS and found.acf[: PERSISTENT_LAGS + 1].min() > PERSISTENT:
        sureness += " The ACF fades slowly, but another difference would not help."
    signs = tuple(-1 if each < 0 else 1 for each in bar[step : lag + 1 : step])
    return Signature(best, f"{reading} {sureness}", signs, shares)
