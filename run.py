"""Run Lagscope from a checkout, with nothing but Python 3.15 or later.

    python3 run.py [FILE] [--port N] [--no-browser]    the dashboard; takes what `lagscope` takes
    python3 run.py test [PYTEST OPTIONS]               the tests
    python3 run.py check                               lint, formatting and types

The first run makes a virtual environment in .venv and installs what is needed there.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 15)
INTERRUPTED = 130
WHOLE_SUITE = ("--numprocesses=2", "--dist=loadgroup")
CHECKS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",))


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Lagscope needs Python 3.15 or later.")
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        return run("pytest", *(arguments[1:] or WHOLE_SUITE), folder=ROOT)
    if arguments == ["check"]:
        install("requirements-dev.txt")
        return max(run(*check, folder=ROOT) for check in CHECKS)
    install("requirements.txt")
    return run("lagscope", *arguments)


def install(requirements: str) -> None:
    """Only when a list of requirements has changed since it was last installed."""
    lists = b"".join(path.read_bytes() for path in sorted(ROOT.glob("requirements*.txt")))
    stamp = ENVIRONMENT / f"{requirements}.{hashlib.sha256(lists).hexdigest()[:16]}"
    if stamp.exists() and PYTHON.exists():
        return
    print(f"Installing {requirements} into {ENVIRONMENT}. This happens once.", file=sys.stderr)
    # Debian's Python has no ensurepip unless python3-venv is installed; venv then says so itself.
    venv.create(ENVIRONMENT, clear=not has_usable_python(), with_pip=True, symlinks=os.name != "nt")
    if run("pip", "install", "--quiet", "--disable-pip-version-check", "-r", str(ROOT / requirements)):
        sys.exit("The installation failed. Check the connection and run this command again.")
    stamp.touch()


def has_usable_python() -> bool:
    """An environment keeps the Python that made it, even when it is created again."""
    probe = f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"
    return PYTHON.exists() and subprocess.call([str(PYTHON), "-c", probe]) == 0


def run(module: str, *arguments: str, folder: "Path | None" = None) -> int:
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    command = [str(PYTHON), "-P", "-m", module, *arguments]
    return subprocess.call(command, cwd=folder, env=environment)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
