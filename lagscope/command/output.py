"""What `lagscope forecast` computes and writes. Nothing is written until all of it is computed."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
lazy from tqdm import tqdm

from lagscope.batch.outcome import check_finite
from lagscope.command.request import Request, recipe_for, requested
from lagscope.errors import DataError
from lagscope.export.spreadsheets import dated, to_csv, to_excel
from lagscope.forecasting.outlook import Outlook
from lagscope.model.forecast import normal_quantile
from lagscope.monitor import Monitor
from lagscope.project.analysis import Analysis
from lagscope.reading.reader import Ambiguity
from lagscope.regressors.checks import check_giveaway
from lagscope.regressors.future import MissingFuture
from lagscope.selection.parallel import ALL_CORES
from lagscope.wording import quoted
from lagscope.writing import staged
lazy from lagscope.batch.running import run
lazy from lagscope.export.batch import all_forecasts, totals_table
lazy from lagscope.export.report.analysis import report
lazy from lagscope.export.report.batch import report as batch_report
lazy from lagscope.export.scripts import bundle

QUIET_SECONDS, POLL_SECONDS = 1.0, 0.1


@dataclass
class _Result:
    table: pd.DataFrame
    notes: list[str]
    files: dict[Path, bytes] = field(default_factory=dict)
    # Said even under --quiet: the table lacks these series.
    failures: list[str] = field(default_factory=list)


def write_all(options: Namespace) -> tuple[list[str], list[str]]:
    """The notes, and a sentence for each series that got no forecast."""
    normal_quantile(options.level)
    try:
        request = requested(options)
        result = _every_series(request, options) if options.all else _one_series(request.analysis, options)
    except Ambiguity as doubt:
        raise DataError(f"{doubt.question} Add {doubt.remedies('--read {}={}')}.") from None
    except MissingFuture as missing:
        remedy = f"--horizon {missing.covered}, or " if missing.covered else ""
        raise DataError(
            f"{missing.cause} Give them with --regressors, or add {remedy}--future extend."
        ) from None
    if options.output:
        result.files[options.output] = _encoded(result.table, options.output, "Forecast")
    # Every file is written in full before any takes an old one's place.
    with ExitStack() as files:
        for path, content in result.files.items():
            files.enter_context(_saving(path, content))
    if not options.output:
        _print(to_csv(result.table))
    return request.notes + result.notes, result.failures


def _one_series(analysis: Analysis, options: Namespace) -> _Result:
    outlook = _watched("Forecasting", analysis.outlook, options)
    check_finite(outlook)
    result = _Result(dated(outlook.band(options.level)), list(_notes(analysis, outlook, options.level)))
    if options.code:
        result.files[options.code] = bundle(analysis)
        if analysis.method != "model":
            result.notes.append(
                f"The scripts hold {analysis.spec().label}, and not the {outlook.model.label}."
            )
    if options.report:
        result.files[options.report] = _watched("Reporting", lambda m: report(analysis, monitor=m), options)
    return result


def _notes(analysis: Analysis, outlook: Outlook, level: float) -> Iterator[str]:
    yield from (*outlook.series.notes, *analysis.design().notes)
    yield f"{quoted(outlook.series.data.name)}: {outlook.label}, with a {level:g}% interval."
    yield from (each.sentence for each in (analysis.admitted() if analysis.method != "rate" else ()))
    yield from filter(None, [outlook.future.shortfall, *outlook.future.assumptions])
    if outlook.undetermined:
        yield outlook.undetermined
    if outlook.fit and not outlook.fit.converged:
        yield "The optimiser did not settle. Lower the orders."
    try:
        check_giveaway(analysis.design())
    except DataError as warning:
        yield str(warning)


def _every_series(request: Request, options: Namespace) -> _Result:
    recipe = recipe_for(request, options)
    assess, cores = bool(options.summary or options.report or options.totals), options.jobs or ALL_CORES
    batch = _watched(
        f"{len(recipe.names):,} series",
        lambda monitor: run(recipe, options.level, assess, cores, monitor=monitor),
        options,
    )
    result = _Result(all_forecasts(batch, with_model=False), [*recipe.collection.parsed.notes, batch.verdict])
    result.failures = [f"No forecast for {quoted(each.name)}: {each.concerns[0]}" for each in batch.failed]
    if options.summary:
        result.files[options.summary] = _encoded(batch.table, options.summary, "Series")
    result.notes += [
        f"{quoted(each.name)} stops early, at {each.end}, and is forecast from there."
        for each in batch.outcomes
        if each in batch.stopped
    ]
    if options.totals:
        result.files[options.totals] = _encoded(totals_table(batch), options.totals, "Totals")
    if options.report:
        result.files[options.report] = batch_report(recipe, batch)
    return result


def _watched[T](label: str, work: Callable[[Monitor], T], options: Namespace) -> T:
    """On a thread, so that this one can draw progress, and take Ctrl-C while a compiled kernel runs."""
    monitor = Monitor()
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    hidden = options.quiet or not sys.stderr.isatty()
    with (
        tqdm(desc=label, total=1, bar_format=layout, leave=False, delay=QUIET_SECONDS, disable=hidden) as bar,
        ThreadPoolExecutor(1) as thread,
    ):
        outcome = thread.submit(np.errstate(over="ignore", invalid="ignore")(work), monitor)
        try:
            while not wait([outcome], POLL_SECONDS).done:
                bar.update(min(monitor.fraction, 1) - bar.n)
        finally:
            monitor.cancel()
    return outcome.result()


def _encoded(table: pd.DataFrame, path: Path, sheet: str) -> bytes:
    return to_excel({sheet: table}) if path.suffix.lower() == ".xlsx" else to_csv(table)


@contextmanager
def _saving(path: Path, content: bytes) -> Iterator[None]:
    try:
        with staged(path, content):
            yield
    except OSError as error:
        raise DataError(
            f"{quoted(path)} cannot be written: {error.strerror}. Choose another place."
        ) from None


def _print(content: bytes) -> None:
    if sys.stdout is None:
        raise DataError("Standard output is closed. Name a file with --output.")
    left = memoryview(content)
    try:
        # A write may take only a part and raise nothing. The next one then says why.
        while left:
            left = left[sys.stdout.buffer.write(left) :]
        sys.stdout.flush()
    except OSError as error:
        # Python would try the rest again as it exits, and report that too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise DataError(
            f"Standard output was cut short: {error.strerror}. Name a file with --output."
        ) from None
