"""Compiled: coordinates that straighten the likelihood's ridge for a season that hardly changes.

As Φ = tanh u nears 1 and Θ nears −1, the data fix little but the season's variance, (1 + Θ)² / (1 − Φ²).
That is constant along a curve, which straight steps follow slowly. In u and u + log(1 + Θ) it is a line.
"""

import math

from lagscope.arrays import Array
from lagscope.model.compiling import inner
from lagscope.model.layout import Shape

RIDGE_BEGINS = 2.0  # of u, so Φ is above 0.96
FURTHEST_FROM_MINUS_ONE = 0.5
STRIDE = 2.5  # the unit of both coordinates, since the ridge is flat and long


@inner
def mark_ridges(shape: Shape, start: Array, ridges: Array) -> None:
    """Put 1 at the u of each season that has one Φ and one Θ, and that starts on its ridge."""
    for block in range(2, len(shape.is_full), 2):
        at = shape.bounds[block]
        if shape.bounds[block + 1] == at + 1 and shape.bounds[block + 2] == at + 2 and shape.is_full[block]:
            is_near = start[at] > RIDGE_BEGINS and 0 < 1 + start[at + 1] < FURTHEST_FROM_MINUS_ONE
            ridges[at] = 1.0 if is_near else 0.0


@inner
def straighten(gram: Array, base: int, state: Array, ridges: Array, k: int) -> None:
    """The chain rule on the cross products of the errors, in slot `base`, and their derivatives after it."""
    for at in range(k):
        if not ridges[at]:
            continue
        u, theta, gap = base + 1 + at, base + 2 + at, 1 + state[at + 1]
        for i in range(base, u):
            gram[i, theta] *= STRIDE * gap
            gram[i, u] = STRIDE * gram[i, u] - gram[i, theta]
        for j in range(theta + 1, base + 1 + k):
            gram[theta, j] *= STRIDE * gap
            gram[u, j] = STRIDE * gram[u, j] - gram[theta, j]
        mixed, squared = STRIDE * STRIDE * gap * gram[u, theta], (STRIDE * gap) ** 2 * gram[theta, theta]
        gram[u, u] = STRIDE * STRIDE * gram[u, u] - 2 * mixed + squared
        gram[u, theta], gram[theta, theta] = mixed - squared, squared


@inner
def follow_ridges(trial: Array, state: Array, step: Array, ridges: Array, k: int) -> None:
    """Take the ridges' part of a step from `state`, which is in their own coordinates."""
    for at in range(k):
        if ridges[at]:
            trial[at] = state[at] + STRIDE * step[at]
            trial[at + 1] = (1 + state[at + 1]) * math.exp(STRIDE * (step[at + 1] - step[at])) - 1
