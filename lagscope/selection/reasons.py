"""Why each candidate is worth trying, and why the first may differ from the reading of the correlogram."""

from collections.abc import Callable, Sequence

from scipy.special import chdtrc

from lagscope.hypothesis import SIGNIFICANCE
from lagscope.identify.correlogram import Correlogram
from lagscope.identify.patterns import Pattern
from lagscope.identify.signature import Signature, name_of
from lagscope.model.fit import Fit
from lagscope.model.spec import Spec
from lagscope.monitor import Monitor
from lagscope.selection.criteria import CRITERIA, TIE, score
from lagscope.selection.family import Family, Orders, is_huge, is_large
from lagscope.selection.search import Candidate, Ranking
from lagscope.selection.suggestion import Suggestion
from lagscope.series.timeseries import TimeSeries

# A pattern with this share of the evidence is a real alternative to the best.
PLAUSIBLE = 0.05


def reasons(suggestion: Suggestion, fits: Sequence[Fit]) -> list[str]:
    """For candidates of the suggestion's ranking."""
    if fits[0].is_exact:
        return ["It fits the series exactly."]
    if not suggestion.state.is_stationary:
        return [f"Among the best fits as things stand. Try {suggestion.state.move} first." for _ in fits]
    return [_reason(fit, suggestion) for fit in fits]


def disagreement(suggestion: Suggestion, ranking: Ranking, *, monitor: Monitor | None = None) -> str:
    """Empty if the first candidate has the orders that the plots suggest. Otherwise those are fitted."""
    best = ranking.best
    if best.is_exact:
        return ""
    read = first = Orders.of(best.spec)
    for factor, (_, _, signature) in enumerate(suggestion.signatures):
        if signature and signature.pattern is not None:
            read = read.with_pair(factor, signature.pattern)
    if read == first:
        return ""
    named = zip(_names(best.spec), read.pairs, first.pairs, strict=False)
    theirs = ", ".join(_orders(names, pair, other) for names, pair, other in named if pair != other)
    opening = f"The plots suggest {theirs}, and the first candidate differs"
    rival = _candidate(read, ranking, is_huge, monitor or Monitor())
    if rival is None:
        return (
            f"{opening}: the plots show only the early lags, and candidates are fitted to the series itself."
        )
    if rival.passed_over:
        return f"{opening} because that fit is passed over: {rival.passed_over}."
    behind, criterion = ranking.delta(rival.fit), CRITERIA[ranking.criterion]
    if behind == float("inf"):
        return f"{opening} because so short a series cannot carry that many terms."
    if behind < 0:
        return (
            f"{opening} because the search did not reach that fit, whose {criterion} is {-behind:.1f} lower."
        )
    ending = "so either will do" if behind < TIE else "and a fit sees more than the bars can show"
    return f"{opening}: its {criterion} is {behind:.1f} lower, {ending}."


def _candidate(
    orders: Orders, ranking: Ranking, is_slow: Callable[[TimeSeries, int], bool], monitor: Monitor
) -> Candidate | None:
    """None if it cannot be fitted, or not soon."""
    best = ranking.best
    if known := [each for each in ranking.finalists if Orders.of(each.fit.spec) == orders]:
        return known[0]
    if is_slow(best.series, best.spec.longest_period):
        return None
    fit = Family(best.series, best.spec, best.exog, monitor).fit(orders)
    return Candidate.of(fit) if fit else None


def _names(spec: Spec) -> list[tuple[str, str]]:
    """Of the AR and the MA order of each factor."""
    return [
        ("p", "q"),
        *((spec.order_name("P", i), spec.order_name("Q", i)) for i in range(len(spec.seasons))),
    ]


def _orders(names: tuple[str, str], pair: Pattern, other: Pattern = (0, 0)) -> str:
    """Those that differ from `other`."""
    orders = zip(names, pair, other, strict=True)
    return ", ".join(f"{name} = {order}" for name, order, theirs in orders if order != theirs)


def _reason(fit: Fit, suggestion: Suggestion) -> str:
    parts = []
    factors = zip(_names(fit.spec), Orders.of(fit.spec).pairs, suggestion.signatures, strict=False)
    for factor, (names, pair, (_, step, signature)) in enumerate(factors):
        if not any(pair):
            if signature and signature.pattern != pair:
                parts.append(f"{' = '.join(names)} = 0: simpler, in case those bars are chance.")
            continue
        if signature is None or signature.pattern is None or max(pair) * step > suggestion.correlogram.lags:
            why = f"lag {max(pair) * step} is beyond the plots, so only the fit can judge it"
        else:
            why = _from_the_bars(pair, step, signature, suggestion.correlogram)
            why = why or _from_the_fit(fit, factor, signature.pattern, suggestion.ranking())
        parts.append(f"{_orders(names, pair)}: {why}.")
    return " ".join(parts) or "No AR or MA term: the bars may all be chance."


def _from_the_bars(pair: Pattern, step: int, signature: Signature, found: Correlogram) -> str:
    (p, q), lag = pair, max(pair) * step
    plot, bars, band = ("PACF", found.pacf, found.pacf_band) if p else ("ACF", found.acf, found.acf_band)
    if pair == signature.pattern:
        return "both plots decay" if p and q else f"the best match for the {plot}"
    if not (p and q) and abs(bars[lag]) > band[lag]:
        return f"the {plot} has a spike at lag {lag}"
    if signature.shares.get(pair, 0) >= PLAUSIBLE:
        return f"the bars also match {'a mixed pattern' if p and q else name_of(pair)}"
    return ""


def _from_the_fit(fit: Fit, factor: int, pattern: Pattern, ranking: Ranking) -> str:
    """Against the same model with the plots' pattern in this factor: Box and Jenkins's overfitting."""
    orders, name = Orders.of(fit.spec), "ARMA(1,1)" if all(pattern) else name_of(pattern)
    rival = _candidate(orders.with_pair(factor, pattern), ranking, is_large, Monitor())
    extra = [own - read for own, read in zip(orders.pairs[factor], pattern, strict=True)]
    if rival is None:
        return f"among the best fits, though the plots suggest {name}"
    if min(extra) >= 0:
        is_real = chdtrc(sum(extra), max(2 * (fit.loglik - rival.fit.loglik), 0)) < SIGNIFICANCE
        return f"{'a' if is_real else 'no'} significant gain over the plots' {name}"
    behind = score(fit, ranking.criterion) - score(rival.fit, ranking.criterion)
    how = "better than" if behind < -TIE else "worse than" if behind > TIE else "as well as"
    return f"{'other' if max(extra) > 0 else 'fewer'} terms, which score {how} the plots' {name}"
