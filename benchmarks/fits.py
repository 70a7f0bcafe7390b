"""The public `fit` beside statsmodels, R and gretl: python -m benchmarks.fits [PART ...] [--seed N]"""

import argparse
import tracemalloc
from collections.abc import Sequence

import numpy as np

from benchmarks import cases, datasets, peers
from benchmarks.markdown import figure, header, row
from benchmarks.peers import Case, Outcome
from lagscope import fit
from lagscope.model import warmup
from lagscope.model.spec import Spec

CLOSE_ENOUGH = 0.1


def label(case: Case) -> str:
    return f"{case.name}, {Spec.of(case.order, case.seasonal_order, constant=False).label}"


def ms(outcome: Outcome) -> str:
    return figure(1000 * outcome.seconds)


def geometric_mean(values: Sequence[float]) -> float:
    return float(np.exp(np.nanmean(np.log(values))))


def slowdown(theirs: Sequence[Outcome], ours: Sequence[Outcome]) -> str:
    return figure(geometric_mean([a.seconds / b.seconds for a, b in zip(theirs, ours, strict=True)])) + "×"


def peak_megabytes(case: Case) -> float:
    tracemalloc.start()
    model = fit(case.y, case.order, case.seasonal_order)
    model.coefficients.to_numpy()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def optima(title: str, listed: list[Case], recorded: Sequence[float] = ()) -> None:
    ours = [peers.lagscope(case) for case in listed]
    rivals = {
        "gretl": peers.gretl(listed),
        "R": peers.r(listed),
        "statsmodels": [peers.statsmodels(case) for case in listed],
    }
    present = {name: outcomes for name, outcomes in rivals.items() if outcomes}
    reached = [[outcome.loglik for outcome in outcomes] for outcomes in present.values()]
    best = np.nanmax([*reached, recorded] if recorded else reached, axis=0)
    with_errors = [peers.lagscope(case, standard_errors=True) for case in listed]
    header(title, "Best optimum", "Failures", "ms", "Against Lagscope")
    for name, outcomes in {"Lagscope": ours, "with its coefficient table": with_errors, **present}.items():
        logliks = np.array([outcome.loglik for outcome in outcomes])
        share = np.mean(logliks >= best - CLOSE_ENOUGH)
        typical = figure(1000 * geometric_mean([outcome.seconds for outcome in outcomes]))
        row(name, f"{share:.1%}", np.isnan(logliks).sum(), typical, slowdown(outcomes, ours))


def listed(seed: int) -> None:
    logliks = [entry["loglik"].values() for entry in datasets.reference("optima")]
    recorded = [max(loglik for loglik in entry if loglik is not None) for entry in logliks]
    optima("The 150 reference fits", cases.listed(), recorded)


def fresh(seed: int) -> None:
    optima(f"150 fresh fits, seed {seed}", cases.drawn(150, seed))


def seasons(seed: int) -> None:
    for group in (cases.long_seasons(), cases.other_long_seasons(seed)):
        ours, gretl = [peers.lagscope(case) for case in group], peers.gretl(group)
        theirs = gretl or [Outcome()] * len(group)
        header("Long seasons", "Lagscope, ms", "gretl, ms", "Log-likelihood less gretl's", "Peak MB")
        for case, a, b in zip(group, ours, theirs, strict=True):
            row(label(case), ms(a), ms(b), f"{a.loglik - b.loglik:+.3f}", figure(peak_megabytes(case)))
        if gretl:
            row("gretl against Lagscope", "", slowdown(gretl, ours), "", "")


def statsmodels(seed: int) -> None:
    header("Model", "Lagscope, ms", "statsmodels, ms", "Ratio", "Log-likelihood less statsmodels'")
    for case in [cases.long_seasons()[0], *cases.gaps_and_regressors(seed)]:
        ours, theirs = peers.lagscope(case), peers.statsmodels(case)
        row(
            label(case),
            ms(ours),
            ms(theirs),
            slowdown([theirs], [ours]),
            f"{ours.loglik - theirs.loglik:+.3f}",
        )


def growth(seed: int) -> None:
    header("SARIMA(1,0,1)(0,1,1)[24]", "n", "ms", "Growth", "Peak MB", "Growth")
    for title, gap_share in [("No gaps", 0), ("5% gaps", 0.05)]:
        before = None
        for n in (1_000, 10_000, 100_000, 1_000_000):
            y = datasets.seasonal_simulation(n, 24, seed)
            y[np.random.default_rng(seed).random(n) < gap_share] = np.nan
            case = Case(title, y, (1, 0, 1), (0, 1, 1, 24))
            now = np.array([1000 * peers.lagscope(case).seconds, peak_megabytes(case)])
            grown = ["", ""] if before is None else [f"{ratio:.1f}×" for ratio in now / before]
            row(title, f"{n:,}", figure(now[0]), grown[0], figure(now[1]), grown[1])
            before = now


def main() -> None:
    parts = {part.__name__: part for part in (listed, fresh, seasons, statsmodels, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--seed", type=int, default=2027, help="draws the fresh series and orders")
    arguments = parser.parse_args()
    warmup.wait()
    for name in arguments.parts or parts:
        parts[name](arguments.seed)


if __name__ == "__main__":
    main()
