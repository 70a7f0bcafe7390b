"""The design matrix past the last date, or past a backtest's origin. No value is ever invented unasked."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.errors import DataError
from lagscope.model.fit import Fit
from lagscope.model.forecast import Forecast
from lagscope.regressors.builtin import Columns, columns_of
from lagscope.regressors.days import Unlisted, closed_rows, unlisted_in
from lagscope.regressors.design import Design, blamed_on, without_unlisted
from lagscope.regressors.periods import Periods, describe
from lagscope.regressors.plan import (
    Column,
    Entry,
    Events,
    Holidays,
    RegressorError,
    Remedy,
    SetAside,
    SpecialDays,
)
from lagscope.regressors.projection import Projection, joint_covariance, project
from lagscope.regressors.term_columns import assemble, dummies, is_flag
from lagscope.regressors.uploaded import Values, number_of, value_text, values_of, with_gaps_filled
from lagscope.series.transforms import IDENTITY, LOG
from lagscope.wording import listed, named

HOLDING_RULES = ("extend", "off", "hold", "constant")


class MissingFuture(RegressorError):
    """Regressors end before the horizon does. The first `covered` steps can be forecast."""

    covered: int = 0
    cause: str = ""  # the message without its remedy


@dataclass(frozen=True, eq=False)
class Future:
    """The regressors over a horizon, with NaN where nothing gives them.

    `shortfall` says why the horizon is shorter than usual, if it is.
    """

    design: Design
    periods: Periods
    values: dict[str, Values]
    bases: dict[str, Columns]
    projections: dict[str, Projection]
    shortfall: str = ""

    @classmethod
    def of(cls, design: Design, horizon: int) -> Future:
        plan = design.plan
        periods = Periods.of(design.reading.series, design.periods.lead, horizon, plan.week_dates)
        values, bases, projections = {}, {}, dict[str, Projection]()
        for term in plan.terms:
            with blamed_on(term, plan):
                if isinstance(term, Column):
                    given = values_of(term, plan, design.reading, periods)
                    values[term.name], projection = continued(given, term, design, periods.future.start)
                    projections |= {term.name: projection} if projection else {}
                    columns = dummies(term.name, values[term.name])
                else:
                    columns = columns_of(term, periods, design.country)
                bases[term.name] = design.bent(term.name, columns, periods)
        future = cls(design, periods, values, bases, projections).with_entries(plan.typed)
        country = design.country
        for each in future._unlisted:
            if country and country.unlisted == "refuse" and each.lacking and each.country == country.country:
                message = f"{each.sentence} Shorten the horizon, or go on without these holidays."
                raise RegressorError(message, [without_unlisted(plan, country)])
        return future

    @property
    def _unlisted(self) -> list[Unlisted]:
        terms = (term for term in self.design.plan.terms if isinstance(term, Holidays | SpecialDays))
        return [each for term in terms for each in unlisted_in(term, self.periods, self.periods.future)]

    @property
    def index(self) -> pd.Index:
        return self.periods.index[self.periods.future]

    @property
    def inputs(self) -> pd.DataFrame:
        """The columns and events that a user can type, as they would type them."""
        future = self.periods.future
        table = pd.DataFrame(index=self.index)
        for term in self.design.plan.terms:
            if isinstance(term, Events):
                table[term.name] = self.bases[term.name][term.name][future]
            elif isinstance(term, Column):
                values = self.values[term.name]
                table[term.name] = values.numbers[future]
                if values.levels:
                    table[term.name] = table[term.name].map(dict(enumerate(values.levels))).astype("str")
        return table

    @property
    def assumptions(self) -> list[str]:
        """A sentence on each kind of rule in use, so that no reader takes its values for known ones."""
        last, columns = self.inputs.iloc[-1], self.design.plan.of_type(Column)
        held = [f"“{c.name}” at {value_text(last[c.name])}" for c in columns if c.future in HOLDING_RULES]
        sentences = [f"Held ahead: {listed(held, len(held))}."] if held else []
        if self.projections:
            sentences.append(f"Forecast too, which widens the fan: {named(list(self.projections))}.")
        if (share := round(self.design.unsettled - 1, 2)) > 0:
            sentences.append(
                f"So soon after a disruption, the fan is {share:.0%} wider than the model's own."
            )
        return [*sentences, *dict.fromkeys(each.sentence for each in self._unlisted)]

    def matrix(self) -> pd.DataFrame | None:
        """None when there is no regressor. Raises MissingFuture unless every value is there."""
        return self._matrix if self.design.parts else None

    @cached_property
    def _matrix(self) -> pd.DataFrame:
        self._check_levels()
        rows = range(self.periods.future.start, len(self.periods))
        matrix = assemble(self.design.parts, self.bases, self.periods, rows)
        if (is_blank := np.isnan(matrix.to_numpy())).any():
            raise self._missing(is_blank)
        return matrix

    def forecast(self, fit: Fit) -> Forecast:
        """The model's forecast, amended, and wider where regressors are forecast too."""
        forecast = fit.predict(len(self.index), self.matrix())
        added = self.added_covariance(fit.beta[len(fit.beta) - len(self.design.parts) :])
        return self.amended(forecast if added is None else forecast.widened(added))

    def amended(self, forecast: Forecast) -> Forecast:
        """For what was set aside: wider after a disruption, and zero on closed days."""
        if self.design.unsettled > 1:
            forecast = forecast.rescaled(forecast.variance * self.design.unsettled**2)
        return forecast.closed_at(self.is_closed) if self.is_closed.any() else forecast

    @cached_property
    def is_closed(self) -> np.ndarray:
        closures = filter(None, (term.closure for term in self.design.plan.of_type(SetAside)))
        rows = (closed_rows(closure, self.periods)[self.periods.future] for closure in closures)
        return np.any([np.zeros(len(self.index), bool), *rows], axis=0)

    def added_covariance(self, beta: Array) -> Array | None:
        """What the errors of forecast regressors add to the series', given the matrix's coefficients.

        Lags and curves pass an error on to first order. None when no regressor is forecast.
        """
        if not self.projections:
            return None
        start, horizon = self.periods.future.start, len(self.index)
        loadings = {name: np.zeros((horizon, horizon)) for name in self.projections}
        for part, coefficient in zip(self.design.parts, beta, strict=True):
            if part.term in loadings and part.lag < horizon:
                errors = self.projections[part.term].loading
                if bend := self.design.bends.get(part.term):
                    slope = bend.slope(part.base, self.values[part.term].numbers, self.periods)
                    errors = slope[start:, None] * errors
                elif part.curve == "square":
                    errors = 2 * self.values[part.term].numbers[start:, None] * errors
                loadings[part.term] += coefficient * part.passed_on(errors)
        return joint_covariance(list(self.projections.values()), list(loadings.values()))

    def with_entries(self, entries: tuple[Entry, ...]) -> Future:
        """Entries on dates outside the horizon, or for regressors that have gone, wait unused."""
        values, bases, projections = dict(self.values), dict(self.bases), dict(self.projections)
        start = self.periods.future.start
        rows = self.periods.rows_of(self.periods.parse(entry.date for entry in entries))
        for name in {entry.name for entry in entries} & set(bases):
            typed = {
                row: e.value for row, e in zip(rows, entries, strict=True) if e.name == name and row >= start
            }
            if name in values:
                numbers = values[name].numbers.copy()
                numbers[list(typed)] = [values[name].code(name, value) for value in typed.values()]
                values[name] = replace(values[name], numbers=numbers)
                bases[name] = dummies(name, values[name])
            elif name in bases[name]:
                bases[name] = bases[name] | {name: bases[name][name].copy()}
                bases[name][name][list(typed)] = [number_of(name, value) for value in typed.values()]
            bases[name] = self.design.bent(name, bases[name], self.periods)
            if name in projections:
                projections[name] = projections[name].certain_at([row - start for row in typed])
        return Future(self.design, self.periods, values, bases, projections)

    def _check_levels(self) -> None:
        start = self.periods.future.start
        for name, values in self.values.items():
            if not values.levels:
                continue
            unseen = np.setdiff1d(values.numbers[start:], values.numbers[:start])
            if (unseen := unseen[~np.isnan(unseen)]).size:
                raise DataError(
                    f"“{name}” is “{values.levels[int(unseen[0])]}” in the future but never in the history, "
                    "so that effect is unknown. Use a value that the history has."
                )

    def _ends_on(self, name: str) -> bool:
        """Whether the last value of a flag is 1, or that of a text column is not its commonest."""
        values = self.values[name]
        last = values.numbers[~np.isnan(values.numbers)][-1]
        is_switch = bool(values.levels) or is_flag(values.numbers)
        return is_switch and last != values.when_off(self.periods.future.start)

    def _missing(self, is_blank: np.ndarray) -> MissingFuture:
        plan, parts = self.design.plan, self.design.parts
        names = list(dict.fromkeys(parts[column].term for column in np.flatnonzero(is_blank.any(axis=0))))
        steps, columns = np.nonzero(is_blank)
        dates = self.index[np.unique(steps - np.array([part.lag for part in parts])[columns])]
        terms = [term for term in plan.of_type(Column) if term.name in names]
        # A rule takes the place of given values, so a column that has some is extended instead.
        is_begun = self.inputs[names].notna().any()
        held = [replace(term, future="extend" if is_begun[term.name] else "hold") for term in terms]
        remedies = [Remedy("hold ahead", plan.with_terms(*held))]
        # A promotion that is on at the last date seldom stays on for good, so neither is assumed.
        if on := [term for term in terms if self._ends_on(term.name)]:
            off, which = (replace(term, future="off") for term in on), named([term.name for term in on])
            is_all = len(on) == len(terms)
            remedies = [
                Remedy(
                    "switch off" if is_all else "switch off and hold", plan.with_terms(*held, *off), which
                ),
                Remedy("keep on" if is_all else "keep on and hold", plan.with_terms(*held), which),
            ]
        if not is_begun.any():
            ruled = (replace(t, future="hold" if self.values[t.name].levels else "forecast") for t in terms)
            if (forecast := plan.with_terms(*ruled)) != remedies[-1].plan:
                has_text = any(self.values[name].levels for name in names)
                remedies.append(Remedy("forecast and hold" if has_text else "forecast", forecast))
        covered = int(is_blank.any(axis=1).argmax())
        shorter = f", or shorten the horizon to {covered:,}" if covered else ""
        cause = f"The forecast needs future values of {named(names)}, which are missing on {describe(dates)}."
        error = MissingFuture(f"{cause} Upload or type them, or choose a rule for them{shorter}.", remedies)
        error.covered, error.cause = covered, cause
        return error


def continued(given: Values, term: Column, design: Design, start: int) -> tuple[Values, Projection | None]:
    """The column with its rows from `start` on filled by its rule."""
    values = with_gaps_filled(given, term, start)
    numbers, projection = values.numbers, None
    match term.future:
        case "given" if term.gaps != "refuse":
            stop = max(given.last_filled(term), start)
            numbers[start:] = with_gaps_filled(values, term, stop).numbers[start:]
        case "hold":
            numbers[start:] = numbers[start - 1]
        case "extend":
            numbers[:] = with_gaps_filled(values, replace(term, gaps="hold"), len(numbers)).numbers
        case "off":
            numbers[start:] = np.where(np.isnan(numbers[start:]), values.when_off(start), numbers[start:])
        case "constant":
            numbers[start:] = values.code(term.name, term.constant)
        case "forecast":
            if values.levels:
                raise DataError(
                    f"“{term.name}” is text, which cannot be forecast. Give its values, or hold the last."
                )
            history = (values if term.gaps == "zero" else given).numbers[design.periods.lead : start]
            past = design.reading.series.window(0, len(history))
            past = replace(past, data=pd.Series(history, past.data.index, name=term.name))
            projection = project(past, len(numbers) - start, LOG if term.curve == "log" else IDENTITY)
            numbers[start:] = projection.values
    return values, projection
