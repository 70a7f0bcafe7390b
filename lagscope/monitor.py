"""Progress and cancellation, shared between a caller and work on another thread."""

from dataclasses import dataclass, field

import numpy as np

from lagscope.arrays import Array
from lagscope.errors import Cancelled


@dataclass(frozen=True, eq=False)
class Monitor:
    """Holds one-element arrays, so that compiled code can read and write them without the GIL."""

    stop: Array = field(default_factory=lambda: np.zeros(1))
    progress: Array = field(default_factory=lambda: np.zeros(1))

    @property
    def fraction(self) -> float:
        return float(self.progress[0])

    def cancel(self) -> None:
        self.stop[0] = 1

    def check(self) -> None:
        if self.stop[0]:
            raise Cancelled

    def report(self, done: float, total: float) -> None:
        self.progress[0] = done / total
        self.check()

    def for_step(self) -> Monitor:
        """A monitor for one step of a larger job: cancelled with it, but with its own progress."""
        return Monitor(self.stop)
