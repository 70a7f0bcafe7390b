"""The one search over orders: screen many models, then fit the finalists in full."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, islice, product
from math import inf

import pandas as pd

from lagscope.model.diagnostics import ljung_box
from lagscope.model.fit import Fit
from lagscope.model.roots import boundary, flaw
from lagscope.monitor import Monitor
from lagscope.selection.criteria import CRITERIA, NO_SUPPORT, TIE, Criterion, score
from lagscope.selection.family import Family, Orders
from lagscope.selection.parallel import ALL_CORES, run_each
from lagscope.selection.screening import Screening, along_each_order, highest_orders

# For each criterion, the finalists are this many of the best screened models that are no boundary fits, and
# the boundary fits among the first half as many: users should see what was passed over.
FINALISTS, FINALISTS_IF_LONG, FINALISTS_IF_LARGE, FINALISTS_IF_EXHAUSTIVE = 8, 4, 2, 24
DECISIVE_BIC = 20.0
DECISIVE = "Its roots lie near the edge of what is allowed, but simpler models fit far worse."


@dataclass(frozen=True, eq=False)
class Candidate:
    """A full fit. `passed_over` says why it cannot be the best, or is empty."""

    fit: Fit
    passed_over: str

    @classmethod
    def of(cls, fit: Fit) -> Candidate:
        edge = flaw(fit)
        return cls(fit, edge.summary if edge else "" if fit.converged else "did not converge")


@dataclass(frozen=True, eq=False)
class Ranking:
    """One search's finalists, which are the same by either criterion. `sample` is that of their Family."""

    finalists: tuple[Candidate, ...]
    screened: int
    sample: int | None = None
    cores: int = ALL_CORES
    criterion: Criterion = "aicc"

    def __repr__(self) -> str:
        figure = f"{CRITERIA[self.criterion]} {score(self.best, self.criterion):.3f}"
        return f"<Search of {self.screened} models: best {self.best.spec.label}, {figure}>"

    def by(self, criterion: Criterion) -> Ranking:
        return replace(self, criterion=criterion)

    @cached_property
    def candidates(self) -> tuple[Candidate, ...]:
        """From the lowest score up, with those passed over last."""
        ranked = sorted(self.finalists, key=lambda c: (bool(c.passed_over), score(c.fit, self.criterion)))
        return (ranked[0], *(each for each in ranked[1:] if score(each.fit, self.criterion) < inf))

    @property
    def best(self) -> Fit:
        return self.candidates[0].fit

    @property
    def shortlist(self) -> list[Fit]:
        """The candidates that were not passed over, each order once, with its better constant."""
        first: dict[object, Fit] = {}
        for each in self.candidates:
            if not each.passed_over:
                first.setdefault(each.fit.spec.polynomials, each.fit)
        return list(first.values())

    @property
    def lowest(self) -> Fit:
        """The fit with the lowest score, even if it was passed over."""
        return min((candidate.fit for candidate in self.candidates), key=self.delta)

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row a candidate; `delta` is its score less the best's."""
        rows = [
            (fit.spec.label, fit.aic, fit.aicc, fit.bic, self.delta(fit), ljung_box(fit).verdict, reason)
            for fit, reason in ((each.fit, each.passed_over) for each in self.candidates)
        ]
        columns = ["model", "aic", "aicc", "bic", "delta", "residuals", "passed_over"]
        return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="rank"), columns)

    @cached_property
    def verdict(self) -> str:
        if self.best.is_exact:
            return "It fits the series without error, so there is nothing to search for."
        ties = sum(not c.passed_over and self.delta(c.fit) < TIE for c in self.candidates) - 1
        rivals = f"{ties} more {'are' if ties > 1 else 'is'} as good" if ties else "none ties with it"
        sentences = [
            f"It has the lowest {CRITERIA[self.criterion]} of {self.screened} models tried; {rivals}."
        ]
        if not ljung_box(self.best).passes:
            sentences.append("Its residuals are still correlated.")
        if self.delta(self.lowest) < -NO_SUPPORT and (edge := flaw(self.lowest)):
            sentences.append(f"A fit that was passed over scores far better. {edge.reason}")
        else:
            sentences.append(remark_on_roots(self.best))
        return " ".join(filter(None, [*sentences, self.dissent]))

    @property
    def dissent(self) -> str:
        """A sentence on the other criterion's winner, if that is another model."""
        (other,) = CRITERIA.keys() - {self.criterion}
        winner, best = self.by(other).best.spec, self.best.spec
        if winner == best:
            return ""
        if winner.polynomials == best.polynomials:
            return (
                f"{CRITERIA[other]} would {'add a' if winner.constant else 'drop the'} {best.constant_name}."
            )
        return f"{CRITERIA[other]} prefers {winner.label}."

    def delta(self, fit: Fit) -> float:
        return 0.0 if fit.is_exact else score(fit, self.criterion) - score(self.best, self.criterion)

    def around_best(self, factor: int = 0, *, monitor: Monitor | None = None) -> tuple[Candidate, ...]:
        """Every p and q, or every P and Q of season 1, 2 or 3, with the best model's other orders."""
        best, monitor = self.best, monitor or Monitor()
        orders = range(highest_orders(best.spec)[factor] + 1)
        cells = [Orders.of(best.spec).with_pair(factor, pair) for pair in product(orders, orders)]
        return tuple(_in_full(Family(best.series, best.spec, best.exog, monitor), cells, self.cores, monitor))


def remark_on_roots(fit: Fit) -> str:
    """For a candidate that was not passed over."""
    edge = boundary(fit)
    return "" if edge is None else edge.reason if edge.needs_regressors else DECISIVE


def rank(family: Family, exhaustive: bool, cores: int, monitor: Monitor) -> Ranking:
    """Steps from model to better model, or screens every order if `exhaustive`."""
    if family.exact:
        return Ranking(tuple(_in_full(family, [family.exact], cores, monitor)), 1)
    screening = Screening(family, cores, monitor)
    if exhaustive:
        screening.every_order()
    else:
        screening.walk()
    usual = FINALISTS_IF_EXHAUSTIVE if exhaustive else FINALISTS_IF_LONG if family.is_long else FINALISTS
    wanted = FINALISTS_IF_LARGE if family.is_large else usual
    judged: dict[Orders, Candidate] = {}
    for criterion in CRITERIA:
        sound = (orders for orders, _ in screening.sound(criterion))
        models = [*islice(sound, wanted), *islice(screening.ranked(criterion), wanted // 2)]
        if family.is_dear:
            models = _worth_the_wait(models, screening, criterion)
        while models:
            new = [orders for orders in dict.fromkeys(models) if orders not in judged]
            for each in _in_full(family, new, cores, monitor):
                judged[Orders.of(each.fit.spec)] = each
            # A full fit can end on the boundary where the rough one did not. One without terms never does.
            has_winner = any(not c.passed_over and score(c.fit, criterion) < inf for c in judged.values())
            # Once an MA term has undone the difference, every other would, and each such fit is slow.
            skips_ma = family.is_large and any(map(_undoes_difference, judged.values()))
            models = [] if has_winner else list(islice((o for o in sound if not (skips_ma and o.q)), 1))
    found = Ranking(_with_decisive_kept(list(judged.values())), 0, family.sample, cores, "bic")
    tried = set(judged)
    while not family.is_dear and (lower := _lower_on_a_slider(found, family, screening, tried)):
        found = replace(found, finalists=(*found.finalists, *lower))
    return Ranking(found.finalists, len(screening), family.sample, cores)


def _lower_on_a_slider(
    found: Ranking, family: Family, screening: Screening, tried: set[Orders]
) -> list[Candidate]:
    """Sound fits that beat the best and differ from it in one order. `tried` is read and added to.

    A rough fit can stop far short of its optimum, so where fits are quick the next orders are fitted anyway.
    """
    best = Orders.of(found.best.spec)
    distances = along_each_order(best, family.base)
    screening.sweep([best, *distances])
    rough = screening.ranked(found.criterion)
    models = [
        orders
        for orders, distance in distances.items()
        if orders in rough and orders not in tried
        if rough[orders] < rough.get(best, -inf) + TIE or (distance == 1 and not family.is_long)
    ]
    tried.update(models)
    fits = _in_full(family, models, found.cores, family.monitor)
    return [each for each in fits if not each.passed_over and found.delta(each.fit) < 0]


def _undoes_difference(candidate: Candidate) -> bool:
    edge = flaw(candidate.fit)
    return edge is not None and edge.simpler.d < candidate.fit.spec.d


def _worth_the_wait(models: list[Orders], screening: Screening, criterion: Criterion) -> list[Orders]:
    """BIC's leaders, and whatever leaves them without support. Needless terms make the slowest fits."""
    leaders, scores = (
        list(dict(islice(screening.sound("bic"), FINALISTS_IF_LARGE))),
        screening.ranked(criterion),
    )
    to_beat = min((scores[orders] for orders in leaders), default=inf) - NO_SUPPORT
    return leaders + [orders for orders in models if scores[orders] < to_beat]


def _with_decisive_kept(finalists: list[Candidate]) -> tuple[Candidate, ...]:
    """A boundary fit far ahead of the rest is the honest answer, unless it asks for other differences."""
    to_beat = min((score(c.fit, "bic") for c in finalists if not c.passed_over), default=inf) - DECISIVE_BIC

    def is_decisive(fit: Fit) -> bool:
        edge = flaw(fit) if fit.converged and fit.bic < to_beat else None
        return edge is not None and edge.simpler.lost == fit.spec.lost

    return tuple(Candidate(each.fit, "") if is_decisive(each.fit) else each for each in finalists)


def lowest_among(family: Family, models: Sequence[Orders], wanted: int) -> list[Fit]:
    """The converged fits with the lowest AICc, for averaging. None is to be named, so none is passed over.

    Nor is a likelihood shown, so on a huge series the screened estimates serve.
    """
    if family.exact:
        models = [family.exact]
    screening = Screening(family, 1, family.monitor)
    screening.sweep(models)
    fits = filter(None, map(family.screen if family.is_huge else family.fit, screening.ranked("aicc")))
    return sorted(islice((fit for fit in fits if fit.converged), wanted), key=lambda fit: fit.aicc)


def _in_full(family: Family, models: Sequence[Orders], cores: int, monitor: Monitor) -> list[Candidate]:
    done, start = count(1), monitor.fraction

    def judge(orders: Orders) -> Candidate | None:
        fit = family.fit(orders)
        monitor.report(start + (1 - start) * next(done) / len(models), 1)
        return Candidate.of(fit) if fit else None

    return list(filter(None, run_each(judge, models, cores)))
