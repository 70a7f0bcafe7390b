"""The `lagscope` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from lagscope.command.main import forecast
from lagscope.launcher import launch, limit_blas_threads

MAX_PORT = 65_535


def main(arguments: Sequence[str] | None = None) -> int:
    limit_blas_threads()
    given = list(sys.argv[1:] if arguments is None else arguments)
    if given[:1] == ["forecast"]:
        return forecast(given[1:])
    options = _parser().parse_args(given)
    launch(options.file, options.port, not options.no_browser, not options.no_autosave)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lagscope",
        description="Open the dashboard for identifying seasonal ARIMA models.",
        epilog="lagscope forecast FILE gives the same answers without a browser; see its --help.",
    )
    parser.add_argument("file", metavar="FILE", nargs="?", type=_file, help="a data or project file to open")
    parser.add_argument("--port", metavar="N", type=_port, help="default: the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="print the address and open no browser")
    parser.add_argument("--no-autosave", action="store_true", help="keep work in memory only")
    return parser


def _file(name: str) -> Path:
    if not (Path(name).is_file() and os.access(name, os.R_OK)):
        raise argparse.ArgumentTypeError(
            f"{name!r} is not a file that can be read. Check its name and folder."
        )
    return Path(name)


def _port(number: str) -> int:
    if not (number.isdecimal() and 1 <= int(number) <= MAX_PORT):
        raise argparse.ArgumentTypeError(f"{number!r} is not a port. Give a number from 1 to {MAX_PORT}.")
    return int(number)
