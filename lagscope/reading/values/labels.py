"""Columns of numbers that measure nothing: row numbers, receipt numbers, flags, and the date over again."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lagscope.reading.spelling.words import LABEL_WORDS, TIME_WORDS, words_of
from lagscope.reading.table.locating import Column
from lagscope.reading.table.roles import heading_words
from lagscope.series.calendar import DAY, Integers, Stamps
from lagscope.series.spacing import AGREEING

# These also end the names of real series, such as a price index.
_INNOCENT_ENDINGS = {"index", "number", "num"}


@dataclass(frozen=True, eq=False)
class Head:
    """A column's first cells, with their dates."""

    column: Column
    texts: list[str]
    stamps: Stamps | None

    @cached_property
    def whole(self) -> Integers:
        """Empty unless every cell is a whole number."""
        is_whole = all(re.fullmatch(r"-?[0-9]{1,17}", text) for text in self.texts)
        return np.array([int(text) for text in self.texts] if is_whole else [], dtype=np.int64)

    def numbers_rows(self) -> bool:
        return (not self.column.is_named or self._is_named_as_label()) and self._counts()

    def is_label(self, is_only_choice: bool) -> bool:
        if self._is_decimal_year():
            return True
        if len(self.whole) < 2:
            return False
        if self._counts() or self._follows_time() or words_of(self.column.name)[-1:] == ["id"]:
            return True
        is_flag = bool(np.ptp(self.whole) == 0 or np.isin(self.whole, (0, 1)).all())
        is_part_of_date = set() < heading_words(self.column) <= TIME_WORDS
        return not is_only_choice and (is_flag or self._is_named_as_label() or is_part_of_date)

    def _counts(self) -> bool:
        steps = np.diff(self.whole)
        return len(steps) > 1 and max(np.mean(steps == 1), np.mean(steps == -1)) > AGREEING

    def _is_named_as_label(self) -> bool:
        words = words_of(self.column.name)
        return bool(words) and (words[-1] in LABEL_WORDS - _INNOCENT_ENDINGS or set(words) <= LABEL_WORDS)

    def _follows_time(self) -> bool:
        """A count of days, or the running number of a log."""
        if self.stamps is None or np.ptp(self.whole) == 0:
            return False
        steps, times = np.diff(self.whole), np.diff(self.stamps.view(np.int64))
        is_running = np.all(steps >= 0) and np.median(steps) <= 1 and np.median(times) < DAY
        return bool(is_running) or np.array_equal(steps * DAY, times)

    def _is_decimal_year(self) -> bool:
        years = [] if self.stamps is None else self.stamps.astype("datetime64[Y]").astype(str).tolist()
        return len(years) > 2 and years == [text[:5].rstrip(".,") for text in self.texts]
