"""Answers a hand that is still on a slider, over a WebSocket of its own and with no run of the page.

It changes nothing: letting go does that, through Streamlit. Both use the same cached steps, so the run
that follows finds its fit made. Each question cancels the one before it.
"""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import anyio
from starlette.concurrency import iterate_in_threadpool
from starlette.status import WS_1003_UNSUPPORTED_DATA, WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from components.browsers import BROWSERS
from components.model import pictures, position, readouts
from components.server import BROWSER_COOKIE
from components.shelf import Shelved, Tried
from lagscope.caching import MAX_BYTES, cached, call_key, footprint
from lagscope.errors import Cancelled, LagscopeError
from lagscope.figures.base import Figure
from lagscope.figures.encoding import to_json
from lagscope.figures.model import unfitted_figure
from lagscope.figures.thinning import Range
from lagscope.model.spec import Spec
from lagscope.monitor import Monitor
from lagscope.needs.finding import PLAIN
from lagscope.project import analysis as steps
from lagscope.project.analysis import Analysis
from lagscope.regressors.design import Design
from lagscope.selection.criteria import Criterion
from lagscope.selection.landscape import Height, landscape

# The browser paints first, and a slider that keeps moving starts no fit for the bars.
PAUSE_SECONDS = 0.1
# After a step this slow no more are fitted ahead, or the bars would wait too long.
SLOW_STEP_SECONDS = 1.0


@dataclass(frozen=True)
class Question:
    """`moves` are those that the analysis with this `id` has not had yet. `zoom` is by axis."""

    id: str
    turn: int
    moves: list[position.Move]
    periods: list[int]
    view: str
    is_whole: bool
    is_draft: bool
    draws: bool
    zoom: dict[str, Range] | None = None


async def serve(socket: WebSocket) -> None:
    await socket.accept()
    monitor = Monitor()
    async with anyio.create_task_group() as tasks:
        try:
            async for message in socket.iter_text():
                monitor.cancel()
                try:
                    question = Question(**json.loads(message))
                except TypeError, ValueError:
                    return await socket.close(WS_1003_UNSUPPORTED_DATA)
                # The cookie names the browser, and only that browser's own page knows the id.
                browser = BROWSERS.find(socket.cookies.get(BROWSER_COOKIE, ""))
                if not (item := browser and browser.shelf.find(question.id)):
                    return await socket.close(WS_1008_POLICY_VIOLATION)
                monitor = Monitor()
                tasks.start_soon(_send, socket, answers(item, question, monitor), monitor)
        finally:
            monitor.cancel()


async def _send(socket: WebSocket, messages: Iterator[str], monitor: Monitor) -> None:
    with suppress(Cancelled, WebSocketDisconnect):
        async for message in iterate_in_threadpool(messages):
            monitor.check()
            await socket.send_text(message)


def answers(item: Shelved, question: Question, monitor: Monitor) -> Iterator[str]:
    """The chart, then the words while the browser draws that, then what lies around this position."""
    try:
        analysis = position.moved(item.analysis, question.moves, question.periods)
    except LagscopeError as error:
        yield _words(question, _refusal(error))
        return
    if question.is_draft:
        analysis = replace(analysis, needs=PLAIN)
    if question.draws:
        yield from _picture(analysis, item.trail, question, monitor)
    if not question.is_draft:
        with suppress(LagscopeError):
            yield from _surroundings(analysis, question, monitor)


def _picture(
    analysis: Analysis, trail: tuple[Tried, ...], question: Question, monitor: Monitor
) -> Iterator[str]:
    view, shown, standings = question.view, {}, {}
    try:
        spec = analysis.spec(monitor)
        shown["model_title"], standings = readouts.title(spec), position.standings(spec, analysis.choices)
        scene = _scene(analysis, question, monitor)
        fit = scene.diagnosis.fit
        if figure := scene.figure(view):
            yield _chart(question, figure)
        shown["model_check"] = pictures.headline(pictures.prepared(fit, monitor=monitor))
        shown["model_criteria"] = readouts.criteria(Tried.of(fit, scene.design.plan), trail)
        if view in pictures.WORDS:
            shown[pictures.WORDS[view]] = scene.words(view)
    except LagscopeError as error:
        if view == "Fit":
            yield _chart(question, unfitted_figure(analysis.reading().series))
        shown |= _refusal(error)
    yield _words(question, shown, standings)


def _scene(analysis: Analysis, question: Question, monitor: Monitor) -> pictures.Scene:
    diagnosis = pictures.diagnosis_of(analysis.fit(monitor))
    return pictures.Scene(
        diagnosis, analysis.design(), analysis.admitted(), analysis.forecast, question.is_whole
    )


def _refusal(error: LagscopeError) -> dict[str, str]:
    blank = dict.fromkeys(("model_criteria", *pictures.WORDS.values()), "")
    return blank | {"model_check": readouts.lit("fail", "No fit.", str(error))}


def _chart(question: Question, figure: Figure) -> str:
    return to_json(figure, question.zoom, turn=question.turn)


def _words(question: Question, shown: dict[str, str], standings: dict[str, Any] | None = None) -> str:
    return json.dumps({"turn": question.turn, "readouts": shown, "standings": standings or {}})


def _surroundings(analysis: Analysis, question: Question, monitor: Monitor) -> Iterator[str]:
    """Fits ahead of the hand, and gives the bars from the nearest outwards."""
    _pause(monitor)
    reading, plan, spec = analysis.reading(), analysis.full_plan(monitor), analysis.spec(monitor)
    # The page's own job may still be at this fit.
    while call_key((reading, plan, spec), {}) not in steps.fit_of:
        _pause(monitor)
    fit_of = partial(steps.fit_of, reading, plan, monitor=monitor)
    here, known, tops = fit_of(spec), _heights(analysis.design()), position.tops(spec)
    moves = position.steps(spec, analysis.choices)
    # The fits of a very long series would push this one out of the cache.
    if footprint(here) * (len(moves) + 1) > MAX_BYTES:
        moves = []
    # While an order follows its suggestion, a step of d takes a search, which the bars do not wait for.
    searches = any(analysis.choices.order(*axis) is None for axis in tops)
    names = [*(name for name, _ in question.moves[-1:]), *("pq" if searches else "pdq")]
    likeliest = [move for move in moves if move[0] in names]
    yield from _ahead(analysis, likeliest, question, monitor)
    rings = landscape(analysis.suggestion(), here, tops, monitor, known, fit_of if moves else None)
    for distance, profiles in enumerate(rings, start=1):
        yield json.dumps({"turn": question.turn, "bars": position.bars(profiles, analysis.search.criterion)})
        if distance == 1:
            yield from _ahead(analysis, [move for move in moves if move not in likeliest], question, monitor)


def _ahead(
    analysis: Analysis, moves: list[position.Move], question: Question, monitor: Monitor
) -> Iterator[str]:
    """The chart after each move, which the browser keeps in case the hand goes there."""
    for move in moves:
        monitor.check()
        began = time.perf_counter()
        with suppress(LagscopeError):
            moved = position.moved(analysis, [move], analysis.spec().periods)
            if figure := _scene(moved, question, monitor).figure(question.view):
                yield to_json(figure, question.zoom, turn=question.turn, after=move)
        if time.perf_counter() - began > SLOW_STEP_SECONDS:
            return


def _pause(monitor: Monitor) -> None:
    time.sleep(PAUSE_SECONDS)
    monitor.check()


@cached
def _heights(design: Design) -> dict[tuple[Spec, Criterion], Height]:
    """One for each design, filled bar by bar. Keeping their fits instead would crowd the caches."""
    return {}
