"""What the server loads while the browser starts."""

import gc
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from lagscope.launcher import limit_blas_threads
from lagscope.model import warmup

# While one thread computes, another waits this long after each file or NumPy call. Python's 5 ms made a page
# crawl during the engine's compilation or someone else's search. On Windows the wait is cut to whole
# milliseconds (CPython's Python/condvar.h), so anything shorter than one would spin.
_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0002


@asynccontextmanager
async def warming_up(_: object) -> AsyncIterator[None]:
    """Load the libraries and the engine while the browser starts and the user picks a file."""
    limit_blas_threads()
    sys.setswitchinterval(_SWITCH_SECONDS)
    threading.Thread(target=_warm_up, daemon=True).start()
    yield


def _warm_up() -> None:
    from statsmodels.tsa import seasonal, stattools  # noqa: F401

    from components import frame  # noqa: F401

    warmup.wait()
    # The libraries' objects stay for good. Walking them in a full collection would stall a slider.
    gc.freeze()
