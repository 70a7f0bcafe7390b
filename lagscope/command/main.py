"""The options of `lagscope forecast`, and its exit. Nothing heavy is imported before they are checked."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from lagscope.errors import LagscopeError
lazy from lagscope.command.output import write_all

BAD_INPUT, BAD_USAGE, INCOMPLETE, INTERRUPTED = 1, 2, 3, 130
_NEEDS = {"seasonal_order": "order", "constant": "order", "summary": "all", "totals": "all", "jobs": "all"}
_EXCLUDES = {"all": ("select", "code"), "auto": ("criterion",), "order": ("criterion", "period")}

_DESCRIPTION = """\
Forecast without a browser. Writes CSV: date, forecast, lower, upper.
A data file gets the automatic forecast, a blend of plausible models,
or a mean rate if the series is often zero.
A project file gets the forecast that it was saved with."""
_EXAMPLES = """\
examples:
  lagscope forecast sales.csv
  lagscope forecast sales.csv --order 0,1,1 --seasonal-order 0,1,1,12 --transform log
  lagscope forecast sales.csv --horizon 28 --regressors weather.csv --report sales.html
  lagscope forecast products.csv --all --output forecasts.csv --summary models.csv
  lagscope forecast sales.lagscope --data next-month.csv"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _say(f"{self.prog}: {message.rstrip('.')}. See --help.")
        self.exit(BAD_USAGE)


def forecast(arguments: Sequence[str]) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if problem := _conflict(options) or _overwriting(options):
        parser.error(problem)
    try:
        notes, failures = write_all(options)
    except LagscopeError as error:
        _say(f"{parser.prog}: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    for line in failures if options.quiet else notes + failures:
        _say(line)
    return INCOMPLETE if failures else 0


def _say(text: str) -> None:
    """One line on standard error. A file's text must not drive the terminal."""
    print("".join(filter(str.isprintable, " ".join(text.split()))), file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="lagscope forecast",
        usage="%(prog)s FILE [options]",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("file", metavar="FILE", help="a data or project file; - reads standard input")
    for add_options in (_series_options, _model_options, _forecast_options, _output_options):
        add_options(parser)
    return parser


def _series_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("series").add_argument
    add("--value", metavar="COLUMN", help="the column to forecast (default: the likeliest)")
    add("--select", metavar="NAME", help="one series of a long or wide file (default: the first)")
    add("--all", action="store_true", help="every series; the CSV then starts with a column `series`")
    add("--jobs", metavar="N", type=_count, help="worker processes for --all (default: one a core, up to 8)")
    add("--data", metavar="FILE", help="apply the project to this newer data file")
    add(
        "--read",
        metavar="OPTION=VALUE",
        type=_assignment,
        action="append",
        default=[],
        help="a reading option, such as sheet=Sales, date_order=dmy or since=2020-01-01; can be repeated",
    )


def _model_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    one_of, add = group.add_mutually_exclusive_group().add_argument, group.add_argument
    one_of("--auto", action="store_true", help="the automatic forecast (default for a data file)")
    one_of("--suggested", action="store_true", help="the one model that the dashboard suggests")
    one_of("--order", metavar="p,d,q", type=partial(_orders, "0,1,1"), help="p or q can be lags: [1,7],0,0")
    add(
        "--seasonal-order",
        metavar="P,D,Q,m",
        type=partial(_orders, "0,1,1,12"),
        action="append",
        help="with --order; repeat it for each further season",
    )
    add(
        "--constant",
        action=argparse.BooleanOptionalAction,
        help="with --order: a mean or drift (default: only a mean, when d and D are 0)",
    )
    add(
        "--transform",
        metavar="T",
        type=_transform,
        help="log, none or a Box-Cox lambda; with --auto it binds the blend",
    )
    add("--plain", action="store_true", help="add no holidays, further seasons or other findings")
    add("--criterion", choices=("bic", "aicc"), help="what the suggested model is chosen by (default: bic)")
    add(
        "--period",
        metavar="m",
        type=_count,
        action="append",
        help="a season's length, without --order; can be repeated (default: detected)",
    )


def _forecast_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("forecast").add_argument
    add("--horizon", metavar="N", type=_count, help="steps ahead (default: by the calendar, as 24 months)")
    add("--level", metavar="PERCENT", type=float, default=95, help="of the interval (default: 95)")
    add("--mean", action="store_true", help="the mean, which adds up, instead of the median")
    add(
        "--floor",
        action=argparse.BooleanOptionalAction,
        help="keep a series that is never negative at or above zero, and a share within 100 (default: on)",
    )
    add = parser.add_argument_group("regressors (the first two can be repeated)").add_argument
    repeated: dict[str, Any] = {"action": "append", "default": []}
    add("--regressors", metavar="FILE", help="past and future values by date, or event dates", **repeated)
    add("--use", metavar="COLUMN", help="a column of any file (default: all of --regressors)", **repeated)
    add(
        "--future",
        choices=("extend", "hold", "forecast"),
        help="hold the last given value, hold the last past value, or forecast them (default: as given)",
    )


def _output_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", metavar="FILE", type=_target, help="CSV or .xlsx (default: standard output)")
    add("--report", metavar="FILE", type=_target, help="also write the HTML report")
    add("--code", metavar="FILE", type=_target, help="also write a zip of scripts for statsmodels and R")
    add(
        "--summary",
        metavar="FILE",
        type=_target,
        help="with --all: each series' model, backtest and concerns",
    )
    add("--totals", metavar="FILE", type=_target, help="with --all: totals over all series and each label")
    add("-q", "--quiet", action="store_true", help="no notes and no progress bar on standard error")


def _conflict(options: argparse.Namespace) -> str | None:
    given = {name for name, value in vars(options).items() if value not in (None, False, [])}
    given |= {"constant"} if options.constant is not None else set()
    for name, needed in _NEEDS.items():
        if name in given and needed not in given:
            return f"--{name.replace('_', '-')} needs --{needed}"
    for one, others in _EXCLUDES.items():
        if other := next((other for other in others if {one, other} <= given), None):
            return f"--{one} and --{other} do not go together"
    return None


def _overwriting(options: argparse.Namespace) -> str | None:
    taken = [Path(name).expanduser() for name in (options.file, options.data, *options.regressors) if name]
    for path in filter(None, (options.output, options.report, options.code, options.summary, options.totals)):
        if any(_is_same_file(path, other) for other in taken):
            return f"{str(path)!r} is named twice, and would be overwritten. Choose another name"
        taken.append(path)
    return None


def _is_same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def _target(name: str) -> Path:
    """Checked now, not after minutes of work."""
    path = Path(name).expanduser()
    # A file is replaced through a new one in its folder. A pipe or a device is written as it is.
    needed = [path] if path.exists() else []
    needed += [path.resolve().parent] if path.is_file() or not needed else []
    if path.is_dir() or not all(os.access(each, os.W_OK) for each in needed):
        raise argparse.ArgumentTypeError(
            f"{name!r} cannot be written. Name a file in a folder that you can write to"
        )
    return path


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text)


def _orders(example: str, text: str) -> list[Any]:
    try:
        orders = json.loads(f"[{text.strip('()')}]")
    except ValueError:
        orders = []
    if len(orders) != len(example.split(",")):
        raise argparse.ArgumentTypeError(f"{text!r} is not valid. Give numbers with commas, as in {example}")
    return orders


def _transform(text: str) -> str | float:
    try:
        return text if text in ("log", "none") else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not log, none or a number") from None


def _assignment(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise argparse.ArgumentTypeError(f"{text!r} is not OPTION=VALUE, as in date_order=dmy")
    return name.replace("-", "_"), value
