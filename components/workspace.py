"""What a tab has open: one analysis of its browser's shelf, and the results that follow from it."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from operator import attrgetter
from pathlib import Path
from typing import Any

import streamlit as st

from components import jobs, server
from components.browsers import BROWSERS, Browser
from components.shelf import Shelved, Tried
from lagscope.errors import LagscopeError
from lagscope.figures.series import name_of
from lagscope.forecasting.pins import Pin
from lagscope.identify.choices import Choices
from lagscope.launcher import FILE_VARIABLE
from lagscope.model.fit import Fit
from lagscope.model.spec import Order, Spec
from lagscope.needs.finding import PLAIN, Finding, Switches
from lagscope.project import analysis as steps
from lagscope.project.analysis import Analysis
from lagscope.project.file import Named, analyses_of, is_project
from lagscope.project.siblings import opening, series_key, without_foreign_masks
from lagscope.reading.reader import Ambiguity, Reading, ReadOptions, Source
from lagscope.regressors.design import Design
from lagscope.regressors.plan import RegressorPlan
from lagscope.selection.criteria import SearchOptions
from lagscope.selection.search import Ranking
from lagscope.selection.suggestion import Suggestion
from lagscope.series.timeseries import TimeSeries
from lagscope.wording import quoted

_OVERTAKEN = "Another tab had just changed this analysis, so your change was not made. This is how it is now."


class Workspace:
    """Change it in widget callbacks, which run before the page, so that the whole page sees one state.

    `analysis` is what this tab shows. Another tab's change arrives with `sync`, at the start of a run.
    `version` is the shelf's at that moment.
    `trail` has each model once, oldest first; after `fit`, the last is the current one.
    """

    def __init__(self, browser: Browser | None = None) -> None:
        self.browser = browser or Browser()
        # For the top of the next page.
        self.notices: list[str] = []
        # The last input on the live sliders that this tab has taken in. From the clock, so that a new
        # session is never behind a page that outlived the old one.
        self.turn = time.time_ns() // 10**6
        self.shelf = self.browser.shelf
        self._show()

    @property
    def others_of_file(self) -> list[Shelved]:
        """The other analyses of the open file, the one last used first."""
        return [item for item in self.shelf.of_file(self.analysis.source) if item is not self.item]

    @property
    def revision(self) -> str:
        """New whenever the series is. Put it in the key of a widget whose state belongs to one series."""
        return f"{self.item.id}{abs(hash(self.analysis.read_options)):x}"

    def sync(self) -> None:
        if self.item.is_closed:
            self.notices.append(f"{quoted(self.item.title)} was closed in another tab, or had to make room.")
        self._show(None if self.item.is_closed or self.analysis.source is None else self.item)

    def load(self, source: Source, force: bool = False) -> None:
        """Open a data or project file. Unless forced, an unreadable one raises and displaces no good one."""
        analyses = jobs.run("Opening the project", analyses_of, source)
        before, known = self.item, self.shelf.items
        could_be_read = _problem(self.analysis) is None
        # Taken before it is read, so that leaving the page during a slow read does not lose the upload.
        self._show(self._shelve(analyses))
        try:
            problem = _problem(self.analysis)
            if problem and could_be_read and not force and not isinstance(problem, Ambiguity):
                self.shelf.remove(*set(self.shelf.of_file(self.analysis.source)) - set(known))
                self._show(before)
                raise problem
            if not (problem or is_project(source) or self.item in known):
                self._open_as_expected(before)
        finally:
            # Only now is room made for it, which a refused file must not cost.
            self.switch(self.item)

    def _open_as_expected(self, before: Shelved) -> None:
        """In place of the analysis just made, and with nothing to undo."""
        if (expected := jobs.run("Reading the file", opening, self.analysis)) != self.analysis:
            self.shelf.remove(self.item)
            self._show(before)
            self._show(self._shelve([Named(expected)]))

    def open(self, analysis: Analysis) -> None:
        """Put it on the shelf and show it. What was open stays on the shelf."""
        self.open_all([Named(analysis)])

    def open_all(self, analyses: Sequence[Named]) -> None:
        """The first is shown."""
        self.switch(self._shelve(analyses))

    def switch(self, item: Shelved) -> None:
        item.last_used = time.time()
        self._show(item)
        self.shelf.changed()

    def close(self, item: Shelved) -> None:
        self.shelf.set_closed(item, True)
        if item is self.item:
            self._show()

    def reopen(self, item: Shelved) -> None:
        """Show it, closed or not, if the shelf still has it."""
        if item.analysis.source:
            self.shelf.set_closed(item, False)
            self.switch(item)

    def forget(self) -> None:
        """Everything of this browser, in memory and on disk."""
        self.shelf.clear()
        self._show(Shelved())
        if self.browser.autosave:
            self.browser.autosave.forget()

    def _shelve(self, analyses: Sequence[Named]) -> Shelved:
        count = len(self.shelf.items)
        self.notices += filter(None, (each.notice for each in analyses))
        first, *_ = [self.shelf.put(each.analysis, each.name) for each in analyses]
        if first in self.shelf.items[count:]:
            first.came_from = self.item.id
        return first

    def _show(self, item: Shelved | None = None) -> None:
        """Without an item, the one last used."""
        with self.shelf.lock:
            item = item or next(iter(self.shelf.recent), Shelved())
            self.item, self.analysis, self.trail = item, item.analysis, item.trail
            self.shelf.shown[self], self.version = item, self.shelf.version
        self._has_changed = self.is_draft = False

    def get(self, path: str) -> Any:
        """A value of the analysis, such as "forecast.horizon"."""
        return attrgetter(path)(self.analysis)

    def set(self, path: str, value: Any) -> None:
        """Reading options that pick another series of the file lead to that series' own analysis."""
        changed = _replaced(self.analysis, path.split("."), value)
        if changed.choices != self.analysis.choices:
            self.change(self.analysis.with_choices(changed.choices))
        elif path == "plan":
            self.change(self.analysis.with_plan(value))
        elif changed.read_options == self.analysis.read_options or not self._go_to_series(changed):
            self.change(changed)

    def set_orders(self, season: int = 0, /, **orders: Order | None) -> None:
        self.set("choices", self.analysis.choices.with_orders(season, **orders))

    def use(self, spec: Spec, plan: RegressorPlan | None = None) -> None:
        """Put a model on the sliders."""
        self.change(
            self.analysis.with_model(spec) if plan is None else self.analysis.with_pin(Pin(spec, plan))
        )

    def change(self, analysis: Analysis) -> None:
        """Every change comes through here. All that one action changes is one step for Undo."""
        with self.shelf.lock:
            if analysis != self.analysis and self._is_current():
                self.item.change(analysis, amends=self._has_changed)
                self.switch(self.item)
                self._has_changed = True

    def undo(self) -> None:
        with self.shelf.lock:
            if not self._is_current():
                return
            if self.item.past:
                self.item.undo()
                self.switch(self.item)
            elif origin := self.shelf.find(self.item.came_from):
                origin.went_to = self.item.id
                self.switch(origin)

    def redo(self) -> None:
        with self.shelf.lock:
            if not self._is_current():
                return
            if self.item.future:
                self.item.redo()
                self.switch(self.item)
            elif later := self.shelf.find(self.item.went_to):
                self.switch(later)

    def _is_current(self) -> bool:
        """A change that was made for what this tab shows must not land on something else."""
        if self.item.analysis is self.analysis and not self.item.is_closed:
            return True
        if not self.item.is_closed:
            self.notices.append(_OVERTAKEN)
        return False

    def _go_to_series(self, wanted: Analysis) -> bool:
        """False if `wanted` only reads the open series in another way."""
        before, used, options = used_by(self.analysis), used_by(wanted), wanted.read_options
        if before is None:
            return False
        if used is None:
            # It waits for an answer, so the guesses are not known and only the options can be compared.
            before, used = self.analysis.read_options, options
        if series_key(used) == series_key(before):
            return False
        for item in self.others_of_file:
            item.used = item.used or used_by(item.analysis)
            if item.used and series_key(item.used) == series_key(used):
                self.switch(item)
                return True
        self.open(Analysis(wanted.source, without_foreign_masks(options, used, before)))
        return True

    @property
    def reading(self) -> Reading:
        item, reading = self.item, _reading(self.analysis)
        item.used, item.series_name = reading.used, name_of(reading.series.data)
        return reading

    @property
    def series(self) -> TimeSeries:
        return self.reading.series

    @property
    def findings(self) -> tuple[Finding, ...]:
        return jobs.run("Looking at the whole series", steps.findings_in, self.reading, self.analysis.plan)

    def draft_if_slow(self) -> None:
        """For this run, go without the findings unless they come at once."""
        arguments = self.reading, self.analysis.plan
        self.is_draft = self.analysis.needs.automatic and not jobs.is_quick(steps.findings_in, *arguments)

    @property
    def needs(self) -> Switches:
        return PLAIN if self.is_draft else self.analysis.needs

    @property
    def plan(self) -> RegressorPlan:
        """The user's regressors, and the terms of the admitted findings."""
        if self.needs.automatic:
            _ = self.findings
        return steps.full_plan_of(self.reading, self.analysis.plan, self.needs)

    @property
    def term_names(self) -> tuple[str, ...]:
        return self.analysis.effect_names(self.plan)

    @property
    def design(self) -> Design:
        return jobs.run("Preparing the regressors", steps.design_of, self.reading, self.plan)

    @property
    def suggestion(self) -> Suggestion:
        return jobs.run("Testing the series", steps.suggestion_of, self.reading, *self._settings)

    @property
    def spec(self) -> Spec:
        return jobs.run("Searching", steps.spec_of, self.reading, *self._settings, on_stop=self._stop_search)

    @property
    def ranking(self) -> Ranking:
        return jobs.run("Searching", steps.ranking_of, self.suggestion, on_stop=self._stop_search)

    @property
    def _stop_search(self) -> Callable[[], None] | None:
        """Only the search of every order can be stopped: the usual one takes its place."""
        return partial(self.set, "search.exhaustive", False) if self.analysis.search.exhaustive else None

    @property
    def _settings(self) -> tuple[RegressorPlan, Switches, Choices, SearchOptions]:
        _ = self.plan
        return self.analysis.plan, self.needs, self.analysis.choices, self.analysis.search

    def fit(self) -> Fit:
        """The model on the sliders, which joins the trail unless it is a draft."""
        item, analysis, spec, plan = self.item, self.analysis, self.spec, self.plan
        fit = self.fit_of(spec, plan)
        with self.shelf.lock:
            if analysis is self.analysis and not self.is_draft:
                item.add_to_trail(analysis.read_options, Tried.of(fit, plan))
                self.trail = item.trails[analysis.read_options]
        return fit

    def fit_of(self, spec: Spec, plan: RegressorPlan) -> Fit:
        return jobs.run(f"Fitting {spec.label}", steps.fit_of, self.reading, plan, spec)


def current() -> Workspace:
    if "workspace" not in st.session_state:
        cookie = st.context.cookies.get(server.BROWSER_COOKIE, "")
        st.session_state.workspace = Workspace(BROWSERS.admit(cookie, server.autosaves(st.context.headers)))
    workspace: Workspace = st.session_state.workspace
    return workspace


def open_launch_file() -> None:
    """Each browser gets the FILE that the dashboard was started with, and its earlier work on that file."""
    work = current()
    if not work.browser.has_launch_file and (name := os.environ.get(FILE_VARIABLE)):
        try:
            if earlier := work.shelf.of_file(_launch_source(name)):
                work.switch(earlier[0])
            else:
                work.load(_launch_source(name), force=True)
        except LagscopeError as error:
            work.notices.append(str(error))
        # Not before, since a run can be ended during a slow read.
        work.browser.has_launch_file = True


@cache
def _launch_source(name: str) -> Source:
    return Source(Path(name).name, Path(name).read_bytes())


def used_by(analysis: Analysis) -> ReadOptions | None:
    """`siblings.used_by`, with progress while the file is read."""
    return None if _problem(analysis) else _reading(analysis).used


def _reading(analysis: Analysis) -> Reading:
    return jobs.run("Reading the file", steps.reading_of, analysis.source, analysis.read_options)


def _problem(analysis: Analysis) -> LagscopeError | None:
    try:
        _reading(analysis)
    except LagscopeError as error:
        return error
    return None


def _replaced(record: Any, path: list[str], value: Any) -> Any:
    name, *rest = path
    return replace(record, **{name: _replaced(getattr(record, name), rest, value) if rest else value})
