"""All that a user has chosen, and the one way from there to a fit, for pages and command line alike."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from lagscope.caching import cached
from lagscope.errors import DataError, LagscopeError
from lagscope.forecasting.interface import Forecaster, Trained
from lagscope.forecasting.methods import Automatic, Method, Refound, contenders, methods
from lagscope.forecasting.outlook import ForecastOptions, Outlook, future_of
from lagscope.forecasting.pins import Pin
from lagscope.forecasting.rate import MeanRate, is_slow
from lagscope.identify.choices import Choices, SeasonChoices
from lagscope.model.fit import Fit
from lagscope.model.spec import MAX_SEASONS, Spec
from lagscope.monitor import Monitor
from lagscope.needs.finding import PLAIN, Finding, Switches
from lagscope.needs.treatment import findings_of, hints_of, terms_of
from lagscope.reading.reader import Reading, ReadOptions, Source, read
from lagscope.regressors.checks import collinear_remedied
from lagscope.regressors.design import Design
from lagscope.regressors.plan import RegressorPlan, SetAside
from lagscope.selection.criteria import SearchOptions
from lagscope.selection.suggestion import Hints, Identifier, Suggestion


@dataclass(frozen=True)
class Inherited:
    """What a batch gave the series that was opened from it. Whatever differs since is that series' own."""

    choices: Choices = field(default_factory=Choices)
    plan: RegressorPlan = field(default_factory=RegressorPlan)


@dataclass(frozen=True)
class Analysis:
    """Plain values only: this is what a project file holds. Every result is computed from it and cached."""

    source: Source | None = None
    read_options: ReadOptions = field(default_factory=ReadOptions)
    choices: Choices = field(default_factory=Choices)
    plan: RegressorPlan = field(default_factory=RegressorPlan)
    forecast: ForecastOptions = field(default_factory=ForecastOptions)
    pins: tuple[Pin, ...] = ()
    search: SearchOptions = field(default_factory=SearchOptions)
    # The choices that only came along with a whole model. The user has not ruled the alternatives out.
    adopted: Choices = field(default_factory=Choices)
    needs: Switches = field(default_factory=Switches)
    # Whether a batch fits this model to every series, and does not forecast each automatically.
    model_for_all: bool = False
    inherited: Inherited | None = None

    @property
    def method(self) -> Method:
        """The one in force. Until its model is touched, a slow series gets a mean rate."""
        wanted, is_untouched = self.forecast.method, self.choices == Choices()
        is_open = wanted in (None, "model") and is_untouched and self.needs.automatic
        if is_open and not self.plan.terms and is_slow(self.reading().series):
            return "rate"
        return wanted or ("blend" if is_untouched else "model")

    @property
    def fixed(self) -> Choices:
        """The transform and differences that the user chose, and that every automatic method keeps to."""
        adopted = _binding(self.adopted)
        return _choices(
            {key: value for key, value in _binding(self.choices).items() if value != adopted[key]}
        )

    def with_model(self, spec: Spec) -> Analysis:
        """With every setting held at its value in `spec`."""
        choices, fixed = Choices.of(spec), _binding(self.fixed)
        adopted = {key: value for key, value in _binding(choices).items() if fixed[key] is None}
        return replace(self, choices=choices, adopted=_choices(adopted))

    def with_choices(self, choices: Choices) -> Analysis:
        before, after = _binding(self.choices), _binding(choices)
        kept = {key: value for key, value in _binding(self.adopted).items() if before[key] == after[key]}
        return replace(self, choices=choices, adopted=_choices(kept))

    def reading(self) -> Reading:
        return reading_of(self.source, self.read_options)

    def with_plan(self, plan: RegressorPlan) -> Analysis:
        """A remedy's plan also holds the findings' terms, which must not become the user's own."""
        with suppress(LagscopeError):
            found = set(self.full_plan().terms) - set(self.plan.terms)
            plan = replace(plan, terms=tuple(term for term in plan.terms if term not in found))
        return replace(self, plan=plan)

    def with_pin(self, pin: Pin) -> Analysis:
        """With exactly this model and these terms, and nothing added."""
        held = self.with_model(pin.spec)
        for candidate in (held, held.with_plan(pin.plan)):
            with suppress(LagscopeError):
                if candidate.full_plan() == pin.plan:
                    return candidate
        return replace(held, plan=pin.plan, needs=PLAIN)

    def admitted(self) -> list[Finding]:
        return _admitted(self.reading(), self.plan, self.needs)

    def full_plan(self, monitor: Monitor | None = None) -> RegressorPlan:
        """The user's regressors, and the terms of the admitted findings."""
        return full_plan_of(self.reading(), self.plan, self.needs, monitor=monitor)

    def effect_names(self, full: RegressorPlan) -> tuple[str, ...]:
        """For a sentence on what `full` takes out of the series. The findings count as one."""
        terms = (term for term in reversed(full.terms) if not isinstance(term, SetAside))
        return tuple(
            dict.fromkeys(term.name if term in self.plan.terms else "the findings" for term in terms)
        )

    def design(self) -> Design:
        return design_of(self.reading(), self.full_plan())

    def suggestion(self) -> Suggestion:
        return suggestion_of(self.reading(), self.plan, self.needs, self.choices, self.search)

    def spec(self, monitor: Monitor | None = None) -> Spec:
        return spec_of(self.reading(), self.plan, self.needs, self.choices, self.search, monitor=monitor)

    def pin(self, monitor: Monitor | None = None) -> Pin:
        """The model on the sliders."""
        return Pin(self.spec(monitor), self.full_plan())

    def fit(self, monitor: Monitor | None = None) -> Fit:
        spec = self.spec(monitor)
        return fit_of(self.reading(), self.full_plan(), spec, monitor=monitor)

    def automatic(self) -> Automatic:
        base, is_chosen = self.suggestion().base, any(season.m for season in self.choices.seasons[1:])
        further = base.periods[1:] if is_chosen else None
        offers_rate = self.forecast.method == "rate" or is_slow(self.reading().series)
        return Automatic(base.m, self.plan, self.fixed, self.search, self.needs, further, offers_rate)

    def forecaster(self, monitor: Monitor | None = None) -> Forecaster:
        if (method := self.method) == "rate":
            return MeanRate()
        self.full_plan(monitor)
        return self.pin(monitor) if method == "model" else methods(self.automatic())[method]

    def for_backtest(self, forecaster: Forecaster) -> Forecaster:
        """The model on the sliders makes its findings again at each origin."""
        if self.needs.automatic and isinstance(forecaster, Pin) and forecaster == self.pin():
            return Refound(forecaster.spec, self.automatic(), forecaster.label)
        return forecaster

    def contenders(self) -> list[Forecaster]:
        return contenders(list(map(self.for_backtest, (*self.pins, self.pin()))), self.automatic())

    def outlook(self, monitor: Monitor | None = None) -> Outlook:
        reading, forecaster = self.reading(), self.forecaster(monitor)
        design = design_of(reading, forecaster.plan)
        future = future_of(design, self.forecast.horizon)
        with collinear_remedied(design, self.suggestion().base) if design.plan.terms else nullcontext():
            trained = trained_of(reading, forecaster, monitor=monitor)
        return Outlook.of(trained, future, self.forecast, self.admitted() if self.method == "model" else ())


def _binding(choices: Choices) -> dict[str | int, Any]:
    """The transform, d, and under its place each season's D."""
    seasonal = {place: choices.season(place).D for place in range(MAX_SEASONS)}
    return dict([("transform", choices.transform), ("d", choices.d), *seasonal.items()])


def _choices(binding: dict[str | int, Any]) -> Choices:
    seasons = tuple(SeasonChoices(D=binding.get(place)) for place in range(MAX_SEASONS))
    return Choices(binding.get("transform"), binding.get("d"), seasons=seasons)


@cached
def reading_of(source: Source | None, options: ReadOptions) -> Reading:
    if source is None:
        raise DataError("There is no data yet. Upload a file, or take an example.")
    return read(source, options)


@cached
def design_of(reading: Reading, plan: RegressorPlan) -> Design:
    return Design.of(plan, reading)


@cached
def findings_in(
    reading: Reading, plan: RegressorPlan, *, monitor: Monitor | None = None
) -> tuple[Finding, ...]:
    """Given the user's regressors, and without those that the user already has a term for."""
    design, taken = design_of(reading, plan), {term.name for term in plan.terms}
    found = findings_of(design.series, design.matrix, monitor=monitor)
    return tuple(each for each in found if taken.isdisjoint(term.name for term in each.terms))


def _admitted(
    reading: Reading, plan: RegressorPlan, needs: Switches, monitor: Monitor | None = None
) -> list[Finding]:
    return list(filter(needs.admits, findings_in(reading, plan, monitor=monitor))) if needs.automatic else []


@cached
def full_plan_of(
    reading: Reading, plan: RegressorPlan, needs: Switches, *, monitor: Monitor | None = None
) -> RegressorPlan:
    return replace(plan, terms=(*terms_of(_admitted(reading, plan, needs, monitor)), *plan.terms))


@cached
def identifier_of(reading: Reading, plan: RegressorPlan, hints: Hints) -> Identifier:
    design = design_of(reading, plan)
    return Identifier(design.series, design.matrix, hints=hints)


@cached
def suggestion_of(
    reading: Reading, plan: RegressorPlan, needs: Switches, choices: Choices, search: SearchOptions
) -> Suggestion:
    hints = hints_of(_admitted(reading, plan, needs))
    return identifier_of(reading, full_plan_of(reading, plan, needs), hints).suggest(choices, search)


ranking_of = cached(Suggestion.ranking)


@cached
def spec_of(
    reading: Reading,
    plan: RegressorPlan,
    needs: Switches,
    choices: Choices,
    search: SearchOptions,
    *,
    monitor: Monitor | None = None,
) -> Spec:
    design = design_of(reading, full_plan_of(reading, plan, needs, monitor=monitor))
    suggestion = suggestion_of(reading, plan, needs, choices, search)
    with collinear_remedied(design, suggestion.base):
        return suggestion.resolve(monitor)


@cached
def fit_of(reading: Reading, plan: RegressorPlan, spec: Spec, *, monitor: Monitor | None = None) -> Fit:
    with collinear_remedied(design_of(reading, plan), spec):
        return trained_of(reading, Pin(spec, plan), monitor=monitor).weighted[0].fit


@cached
def trained_of(reading: Reading, forecaster: Forecaster, *, monitor: Monitor | None = None) -> Trained:
    design = design_of(reading, forecaster.plan)
    return forecaster.train(design.series, design.matrix, monitor or Monitor())
