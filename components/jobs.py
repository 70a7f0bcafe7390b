"""Work that may be slow: on its own thread, with progress, and stopped when nobody wants it any more.

The script waits for the result, but in short steps. Streamlit can end a run at each of them, so a
moved slider or a page switch takes effect at once while the old picture stays on the screen.
"""

import inspect
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import text
from lagscope.caching import cached, call_key
from lagscope.model import warmup
from lagscope.monitor import Monitor

QUIET_SECONDS = 0.3
POLL_SECONDS = 0.15
# A rerun that still wants a job, say after a zoom, has this long to claim it.
GRACE_SECONDS = 1.0
COMPILING = "Compiling the model engine. This happens once, after installing."


@dataclass(eq=False)
class _Job:
    key: Hashable
    monitor: Monitor = field(default_factory=Monitor)
    outcome: Future[Any] = field(default_factory=Future)
    claims: int = 0

    def work(self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        try:
            if "monitor" in inspect.signature(function).parameters:
                kwargs = {**kwargs, "monitor": self.monitor}
            self.outcome.set_result(function(*args, **kwargs))
        except BaseException as error:
            self.outcome.set_exception(error)

    def cancel_unless_claimed_after(self, claim: int) -> None:
        if self.claims == claim:
            self.monitor.cancel()


def run[T](
    label: str,
    function: Callable[..., T],
    *args: Any,
    place: DeltaGenerator | None = None,
    on_stop: Callable[[], None] | None = None,
    lasts: bool = False,
    **kwargs: Any,
) -> T:
    """Call `function`, with a `monitor` if it takes one. Make it `@cached`, or each run repeats it.

    Progress shows in the sidebar, where it moves nothing on the page, or in `place`, an `st.empty()`.
    With `on_stop` it has a Stop button, whose callback must keep the next run from asking again.
    A job that `lasts` goes on while the user is on other pages.
    """
    key = call_key(args, kwargs)
    if isinstance(function, cached) and key in function:
        return function(*args, **kwargs)
    running, name, job = _running(), _name(function), _started(function, args, kwargs)
    job.claims += 1
    claim = job.claims
    try:
        if not wait([job.outcome], QUIET_SECONDS).done:
            _show_progress(job, label, place or st.sidebar.empty(), on_stop)
    finally:
        if not (job.outcome.done() or lasts):
            threading.Timer(GRACE_SECONDS, job.cancel_unless_claimed_after, [claim]).start()
    if running.get(name) is job:
        del running[name]
    if job.monitor.stop[0]:
        # A newer run of this session took the job's place, and this one has yet to notice its own end.
        st.stop()
    return job.outcome.result()


def is_quick(function: cached[..., Any], *args: Any) -> bool:
    """Start a job, and say whether it ends at once. A `run` later on the page takes it over."""
    return call_key(args, {}) in function or bool(
        wait([_started(function, args, {}).outcome], QUIET_SECONDS).done
    )


def _started(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> _Job:
    key, job = (function, call_key(args, kwargs)), _running().get(_name(function))
    if job is None or job.key != key or job.monitor.stop[0]:
        cancel(function)
        job = _running()[_name(function)] = _Job(key)
        threading.Thread(target=job.work, args=(function, args, kwargs), daemon=True).start()
    return job


def cancel(function: Callable[..., Any]) -> None:
    """Stop this session's job on `function` now, if there is one."""
    if job := _running().pop(_name(function), None):
        job.monitor.cancel()


def _running() -> dict[str, _Job]:
    jobs: dict[str, _Job] = st.session_state.setdefault("_jobs", {})
    return jobs


def _name(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def _show_progress(job: _Job, label: str, place: DeltaGenerator, on_stop: Callable[[], None] | None) -> None:
    box = place.container()
    bar = box.empty()
    if on_stop:
        box.button("Stop", key=f"stop {label}", icon=":material/stop_circle:", on_click=on_stop)
    while not job.outcome.done():
        caption = f"{text.markdown(label)}…" if warmup.is_ready() else COMPILING
        bar.progress(min(max(job.monitor.fraction, 0.0), 1.0), caption)
        wait([job.outcome], POLL_SECONDS)
    place.empty()
