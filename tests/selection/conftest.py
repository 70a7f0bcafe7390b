import numpy as np
import pytest

from lagscope.series.examples import EXAMPLES
from lagscope.series.reading import ReadOptions, read


@pytest.fixture(scope="session")
def airline():
    return read(EXAMPLES["airline"].source, ReadOptions())


@pytest.fixture
def rng():
    return np.random.default_rng(7)
