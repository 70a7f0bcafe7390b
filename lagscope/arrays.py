"""The array type shared across the library, and the digest that keys caches."""

import hashlib

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[np.float64]


def digest(table: pd.Series | pd.DataFrame) -> str:
    """A fingerprint of every value, date and name."""
    names = list(table.columns) if isinstance(table, pd.DataFrame) else [table.name]
    fingerprint = hashlib.sha256(repr(names).encode())
    fingerprint.update(pd.util.hash_pandas_object(table).to_numpy().tobytes())
    return fingerprint.hexdigest()
