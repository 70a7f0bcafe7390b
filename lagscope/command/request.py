"""From the command's options to the Analysis that the pages would hold."""

import sys
from argparse import Namespace
from dataclasses import dataclass, replace
from typing import Any

from lagscope.batch.recipe import Recipe
from lagscope.errors import DataError
from lagscope.forecasting.outlook import ForecastOptions
from lagscope.identify.choices import Choices
from lagscope.model.spec import Spec
from lagscope.needs.finding import PLAIN, Switches
from lagscope.project.analysis import Analysis
from lagscope.project.file import Named, is_project, load_all
from lagscope.project.siblings import PICKING, series_key, used_by, without_foreign_masks
from lagscope.project.update import others_carried_over, update
from lagscope.reading.reader import Ambiguity, Source, load
from lagscope.reading.spelling.words import folded
from lagscope.regressors import editing
from lagscope.regressors.plan import Column, RegressorFile, RegressorPlan
from lagscope.regressors.uploaded import available, columns_in
from lagscope.series.transforms import Transform
from lagscope.wording import named, quoted

_LISTS = ("date", "series_by", "missing_codes")
_MODEL_OPTIONS = ("auto", "suggested", "order", "transform", "plain", "criterion", "period")
_ADJUSTMENTS = ("since", "until", "masked", "resample", "resample_by", "keep_partial", "raw_sums")


@dataclass(frozen=True)
class Request:
    """`notes` are on a project's newer data, and `others` its further analyses, for --all."""

    analysis: Analysis
    notes: list[str]
    others: tuple[Analysis, ...]


def requested(options: Namespace) -> Request:
    """Options override a project's."""
    source = load(sys.stdin.buffer if options.file == "-" else options.file)
    if is_project(source):
        request = _of_project(source, options)
    elif options.data:
        raise DataError(f"--data is for a project, and {quoted(source.name)} is a data file. Leave it out.")
    else:
        request = Request(Analysis(source, forecast=ForecastOptions(method=None)), [], ())
    analysis = replace(request.analysis, read_options=request.analysis.read_options.updated(_given(options)))
    analysis = _with_model(analysis, options)
    wanted = {name: value for name in ("horizon", "mean") if (value := getattr(options, name))}
    wanted |= {} if options.floor is None else {"floor": options.floor}
    analysis = replace(analysis, forecast=replace(analysis.forecast, **wanted))
    analysis = replace(analysis, plan=_plan(analysis, options))
    if (options.suggested or options.criterion) and not options.all and analysis.method == "rate":
        analysis = analysis.with_model(analysis.spec())
    return replace(request, analysis=analysis)


def recipe_for(request: Request, options: Namespace) -> Recipe:
    """A project's tuned series keep their own models, unless an option names one for all."""
    analysis, others = request.analysis, request.others
    if any(getattr(options, name) not in (None, False) for name in _MODEL_OPTIONS) or options.transform == 0:
        masked = (each.read_options for each in others if each.read_options.masked)
        others = tuple(Analysis(analysis.source, own, needs=analysis.needs) for own in masked)
        recipe = Recipe.of(
            replace(analysis, inherited=None), analysis.choices, analysis.forecast.method, others
        )
    else:
        is_changed = options.read or options.regressors or options.use or options.future
        recipe = Recipe.saved(replace(analysis, inherited=None) if is_changed else analysis, others)
    if "masked" not in dict(options.read):
        return recipe

    def masked_too(each: Analysis) -> Analysis:
        return replace(each, read_options=replace(each.read_options, masked=analysis.read_options.masked))

    tuned = tuple((name, masked_too(own)) for name, own in recipe.tuned)
    return replace(recipe, shared=masked_too(recipe.shared), tuned=tuned)


def _of_project(source: Source, options: Namespace) -> Request:
    given = _given(options)
    picks = {name: given[name] for name in PICKING if name in given}
    first, *others = load_all(source, None if picks or options.all else 1)
    analysis, notes = _picked(first.analysis, others, picks), [first.notice] if first.notice else []
    if options.data:
        newer, read = load(options.data), analysis.read_options.updated(given)
        replies = tuple((name, getattr(read, name)) for name in given if name not in _ADJUSTMENTS)
        updated = update(analysis, newer, replies)
        analysis, notes = updated.analysis, [*notes, *filter(None, [updated.verdict]), *updated.notes]
        others = others_carried_over(others, newer, replies) if options.all else []
    return Request(analysis, notes, tuple(other.analysis for other in others))


def _picked(first: Analysis, others: list[Named], picks: dict[str, Any]) -> Analysis:
    """The project's own analysis of the series that is asked for, or else its first, without the masks."""
    if not picks:
        return first
    options = first.read_options.updated(picks)
    before = used_by(first)
    used = used_by(replace(first, read_options=replace(options, masked=())))
    if not (before and used):
        return first
    for analysis in (first, *(other.analysis for other in others)):
        if (own := used_by(analysis)) and series_key(own) == series_key(used):
            return analysis
    return replace(first, read_options=without_foreign_masks(options, used, before))


def _given(options: Namespace) -> dict[str, Any]:
    given = {name: _typed(name, text) for name, text in options.read}
    return given | {name: value for name in ("value", "select") if (value := getattr(options, name))}


def _typed(name: str, text: str) -> Any:
    if name in _LISTS:
        return text.split(",") if text else []
    if name == "masked":
        return [stretch.split("..") for stretch in text.split(",")]
    if name in ("keep_partial", "raw_sums", "local_clock"):
        return text.lower() in ("true", "yes", "1")
    if name in ("header_row", "last_row"):
        if not text.isdecimal():
            raise DataError(f"{name} cannot be {quoted(text)}. Give the row's number.")
        return int(text)
    return text


def _with_model(analysis: Analysis, options: Namespace) -> Analysis:
    choices, method = analysis.choices, analysis.forecast.method
    if options.order:
        spec = Spec.of(options.order, options.seasonal_order, options.constant, options.transform)
        choices, method = Choices.of(spec), "model"
    elif options.auto or options.suggested:
        choices, method = Choices(), None if options.auto else "model"
    if options.transform is not None:
        choices = replace(choices, transform=Transform.of(options.transform))
    if not options.auto and (options.transform is not None or options.criterion):
        method = "model"
    adopted = analysis.adopted if choices is analysis.choices else Choices()
    choices = choices.with_periods(options.period) if options.period else choices
    if method is None and choices != Choices() and (options.auto or analysis.choices == Choices()):
        method = "blend"
    needs = Switches() if options.auto or options.suggested else analysis.needs
    needs = PLAIN if options.order or options.plain else needs
    search = replace(analysis.search, criterion=options.criterion or analysis.search.criterion)
    forecast = replace(analysis.forecast, method=method)
    return replace(analysis, choices=choices, adopted=adopted, search=search, forecast=forecast, needs=needs)


def _plan(analysis: Analysis, options: Namespace) -> RegressorPlan:
    plan = analysis.plan
    for name in options.regressors:
        plan = _with_file(plan, analysis, RegressorFile(load(name)), every_column=not options.use)
    if options.use:
        names = [_column(name, available(plan, analysis.reading())) for name in options.use]
        plan = editing.with_columns(plan, names)
    if options.future:
        plan = plan.with_terms(*(replace(term, future=options.future) for term in plan.of_type(Column)))
    return plan


def _with_file(
    plan: RegressorPlan, analysis: Analysis, file: RegressorFile, every_column: bool
) -> RegressorPlan:
    reading = analysis.reading()
    try:
        added = editing.with_file(plan, reading, file)
    except Ambiguity as question:
        # Files from one source spell dates and numbers alike, so one answer serves them all.
        if (answer := getattr(analysis.read_options, question.option)) is None:
            raise
        answered = replace(file, options=file.options.updated({question.option: answer}))
        return _with_file(plan, analysis, answered, every_column)
    if added.files == plan.files or not every_column:
        return added
    return editing.with_columns(added, columns_in(added.files[-1], added, reading))


def _column(wanted: str, names: list[str]) -> str:
    """A heading may hold a line break, which a space stands for."""
    for name in sorted(names, key=lambda name: name != wanted):
        if folded(name).split() == folded(wanted).split():
            return name
    remedy = f"Choose from {named(names, 8)}" if names else "Give a file that has it with --regressors"
    raise DataError(f"No column is named {quoted(wanted)}. {remedy}.")
