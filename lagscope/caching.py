"""Bounded memory for results, keyed on digests of the data and on the values of everything else."""

import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import fields, is_dataclass
from functools import update_wrapper
from typing import Any

import numpy as np
import pandas as pd

from lagscope.arrays import digest
from lagscope.errors import LagscopeError
from lagscope.series.timeseries import TimeSeries

MAX_ENTRIES = 64
MAX_BYTES = 100 * 2**20
# The newest results stay whatever their size, or a page would compute them again on every run.
MIN_ENTRIES = 2
SAMPLED_ITEMS = 100


class cached[**P, T]:
    """Decorator: remember a function's latest results, and its LagscopeErrors.

    Results are shared, so treat them as read-only. The keyword `monitor` is no part of the key.
    """

    def __init__(self, function: Callable[P, T]) -> None:
        update_wrapper(self, function)
        self._function = function
        self._entries: OrderedDict[Hashable, tuple[T | LagscopeError, int]] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        key = call_key(args, kwargs)
        with self._lock:
            entry = self._entries.get(key)
            if entry:
                self._entries.move_to_end(key)
        if entry is None:
            outcome: T | LagscopeError
            try:
                outcome = self._function(*args, **kwargs)
            except LagscopeError as error:
                # A copy has no traceback, which would keep every frame's data alive.
                outcome = copy(error)
            entry = outcome, footprint(outcome) + footprint(key)
            self._store(key, entry)
        if isinstance(entry[0], LagscopeError):
            raise copy(entry[0])
        return entry[0]

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def _store(self, key: Hashable, entry: tuple[T | LagscopeError, int]) -> None:
        with self._lock:
            entries = self._entries
            entries[key] = entry
            while len(entries) > MAX_ENTRIES or (
                len(entries) > MIN_ENTRIES and sum(size for _, size in entries.values()) > MAX_BYTES
            ):
                entries.popitem(last=False)


def call_key(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Hashable:
    return key_of(args), key_of(tuple(sorted(item for item in kwargs.items() if item[0] != "monitor")))


def key_of(value: Any) -> Hashable:
    """Data is keyed on a digest, plain values on themselves, and a result such as a Fit on its identity."""
    if isinstance(value, TimeSeries):
        return value.digest, value.period, value.step, value.notes
    if isinstance(value, pd.Series | pd.DataFrame):
        return digest(value)
    if isinstance(value, np.ndarray):
        return digest(pd.DataFrame(value))
    if isinstance(value, tuple | list):
        return tuple(map(key_of, value))
    return value


def footprint(value: Any) -> int:
    """Roughly the bytes that a value keeps alive."""
    if isinstance(value, np.ndarray | pd.Index):
        return int(value.nbytes)
    if isinstance(value, pd.Series | pd.DataFrame):
        return 8 * (value.size + len(value))
    if isinstance(value, tuple | list):
        sample = value[:: len(value) // SAMPLED_ITEMS + 1]
        return sum(map(footprint, sample)) * len(value) // max(len(sample), 1)
    if isinstance(value, dict):
        return sum(map(footprint, value.values()))
    if is_dataclass(value):
        return sum(footprint(getattr(value, field.name)) for field in fields(value))
    return sys.getsizeof(value)
