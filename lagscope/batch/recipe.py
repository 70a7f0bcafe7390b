"""What carries over from the analysis of one series to the others in its file, and what does not."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from lagscope.caching import cached
from lagscope.errors import DataError
from lagscope.forecasting.methods import Method
from lagscope.forecasting.outlook import ForecastOptions, usual_horizon
from lagscope.identify.choices import Choices
from lagscope.needs.finding import Switches
from lagscope.project.analysis import Analysis, Inherited
from lagscope.project.siblings import used_by
from lagscope.reading.reader import Collection, ReadOptions, Source, read_collection
from lagscope.reading.spelling.words import folded
from lagscope.regressors.checks import COLUMNS_CHECKED
from lagscope.regressors.editing import selected
from lagscope.regressors.plan import Column, Entry, RegressorFile, RegressorPlan
from lagscope.regressors.uploaded import columns_in


@cached
def collection_of(source: Source | None, options: ReadOptions) -> Collection:
    if source is None:
        raise DataError("There is no file to take series from. Give the analysis a source.")
    return read_collection(source, options)


@dataclass(frozen=True)
class Recipe:
    """The same whichever series is open, so that opening one from a batch does not outdate the batch.

    `own_files` are long regressor files, of which each series takes its own rows. `own_typed` are typed
    future values of columns that differ by series, and hold only for the series they were `typed_for`.
    `tuned` are the series that keep an analysis of their own.
    """

    shared: Analysis
    names: tuple[str, ...]
    own_files: tuple[RegressorFile, ...] = ()
    own_typed: tuple[Entry, ...] = ()
    typed_for: str | None = None
    tuned: tuple[tuple[str, Analysis], ...] = ()

    @classmethod
    def of(
        cls, analysis: Analysis, choices: Choices, method: Method | None, others: Sequence[Analysis] = ()
    ) -> Recipe:
        """Whatever `choices` leaves open is suggested for each series. `others` are of the same file."""
        origin = origin_of(analysis, others)
        collection = collection_of(origin.source, replace(origin.read_options, masked=()))
        plan, wanted = origin.plan, analysis.forecast
        regressors = () if collection.parsed.panel else _column_names(plan)
        names = tuple(name for name in collection.names if folded(name) not in regressors) or collection.names
        own_files, own_typed, member = _own_regressors(origin) if plan.terms else ((), (), None)
        plan = replace(
            plan,
            files=tuple(selected(file, None) if file in own_files else file for file in plan.files),
            typed=tuple(entry for entry in plan.typed if entry not in own_typed),
        )
        shared = Analysis(
            origin.source,
            collection.options_for(names[0]),
            choices,
            plan,
            _for_all(wanted, ForecastOptions(method=method)),
            search=origin.search,
            needs=Switches(origin.needs.automatic),
            adopted=origin.adopted if choices == origin.choices else Choices(),
            model_for_all=analysis.model_for_all,
        )
        if not (wanted.horizon or plan.of_type(Column)):
            shared = replace(shared, forecast=replace(shared.forecast, horizon=_horizon(collection, names)))
        unselected = tuple(selected(file, None) for file in own_files)
        plain = cls(shared, names, unselected, own_typed, member if own_typed else None)
        return replace(plain, tuned=plain._tuned(origin, (analysis, *others)))

    @classmethod
    def saved(cls, analysis: Analysis, others: Sequence[Analysis] = ()) -> Recipe:
        """The one that the analysis asks for: its model for all series, or else the automatic forecast."""
        if not analysis.model_for_all:
            return cls.of(analysis, Choices(), None, others)
        return cls.of(analysis, Choices.of(origin_of(analysis, others).spec()), "model", others)

    @property
    def collection(self) -> Collection:
        """With only the columns that the plan uses, and those that they are checked against."""
        names = _column_names(self.shared.plan)
        collection = collection_of(self.shared.source, self.shared.read_options)
        return collection.with_columns(names, COLUMNS_CHECKED if names else 0)

    def analysis(self, name: str, earlier: Analysis | None = None) -> Analysis:
        """The analysis that gives this series' row, for the pages to open in place of any `earlier` one."""
        plan = self.plan(name)
        row = dict(self.tuned).get(name) or replace(
            self.shared,
            read_options=self.collection.options_for(name),
            plan=plan,
            inherited=Inherited(self.shared.choices, plan),
        )
        if earlier is None:
            return row
        forecast = replace(_for_all(row.forecast, earlier.forecast), method=row.forecast.method)
        if earlier.inherited and name not in dict(self.tuned):
            return replace(row, forecast=forecast, pins=earlier.pins)
        return replace(earlier, forecast=forecast, model_for_all=self.shared.model_for_all)

    def plan(self, name: str) -> RegressorPlan:
        plan = self.shared.plan
        files = tuple(selected(file, name) if file in self.own_files else file for file in plan.files)
        return replace(
            plan, files=files, typed=plan.typed + (self.own_typed if name == self.typed_for else ())
        )

    def _tuned(self, origin: Analysis, analyses: Sequence[Analysis]) -> tuple[tuple[str, Analysis], ...]:
        """Of two analyses of one series the first counts."""
        found: dict[str, Analysis | None] = {}
        for each in analyses:
            if (name := name_in_batch(each, origin)) in self.names and name not in found:
                found[name] = self._own(name, each, each is origin)
        return tuple((name, own) for name in sorted(found) if (own := found[name]))

    def _own(self, name: str, analysis: Analysis, is_origin: bool) -> Analysis | None:
        """None unless it has work that moves its forecast away from the batch's."""
        shared, method = self.shared, analysis.forecast.method
        given = analysis.inherited or Inherited(shared.choices, analysis.plan if is_origin else shared.plan)
        has_model = analysis.choices not in (Choices(), given.choices, shared.choices)
        has_method = method not in (None, "model", shared.forecast.method)
        has_plan = analysis.plan != given.plan and bool(analysis.inherited or analysis.plan.terms)
        options, needs = analysis.read_options, analysis.needs
        has_data = options.masked or (analysis.inherited and options != self.collection.options_for(name))
        has_needs = needs.off or needs.on or (analysis.inherited and needs != shared.needs)
        if not (has_model or has_method or has_plan or has_data or has_needs):
            return None
        if not (has_model or has_method):
            plan = analysis.plan if has_plan else self.plan(name)
            analysis, method = replace(analysis, choices=shared.choices, plan=plan), shared.forecast.method
        return replace(analysis, forecast=_for_all(shared.forecast, ForecastOptions(method=method)), pins=())


def origin_of(analysis: Analysis, others: Sequence[Analysis]) -> Analysis:
    """The analysis whose regressors and reading a batch follows: none that was itself opened from a batch."""
    if analysis.inherited is None:
        return analysis
    return next((each for each in others if not each.inherited and _are_alike(each, analysis)), analysis)


def name_in_batch(analysis: Analysis, origin: Analysis) -> str:
    """Empty if the batch is of other values of the file."""
    used = used_by(analysis) if _are_alike(analysis, origin) else None
    return (used.select or used.value or "") if used else ""


def _are_alike(one: Analysis, other: Analysis) -> bool:
    ours, theirs = used_by(one), used_by(other)
    if not (ours and theirs):
        return False
    names = ("sheet", "series_by", "resample", *(["value"] if ours.select else []))
    return all(getattr(ours, name) == getattr(theirs, name) for name in names)


def _for_all(wanted: ForecastOptions, own: ForecastOptions) -> ForecastOptions:
    """The options that give a batch's rows one shape come from `wanted`."""
    names = ("horizon", "mean", "floor", "level", "service_level")
    return replace(own, **{name: getattr(wanted, name) for name in names})


def _horizon(collection: Collection, names: tuple[str, ...]) -> int | None:
    """That of the longest series, so that all forecasts cover the same dates and can be added up."""
    panel = collection.parsed.panel
    longest = names[int(np.bincount(panel.members).argmax()) if panel else 0]
    with suppress(DataError):
        return usual_horizon(collection.series(longest))
    return None


def _column_names(plan: RegressorPlan) -> set[str]:
    return {folded(term.name) for term in plan.of_type(Column)}


def _own_regressors(analysis: Analysis) -> tuple[tuple[RegressorFile, ...], tuple[Entry, ...], str | None]:
    """The files and typed values that belong to the open series alone, and its name."""
    reading, plan = analysis.reading(), analysis.plan
    if not (member := reading.used.select):
        return (), (), None
    files = tuple(file for file in plan.files if file.options.select == member)
    columns = {*reading.columns, *(name for file in files for name in columns_in(file, plan, reading))}
    return files, tuple(entry for entry in plan.typed if entry.name in columns), member
