"""Set up a process of Lagscope's own, and start the dashboard's server."""

import os
from pathlib import Path

# Lazy, so that `--help` and `lagscope forecast` do not wait for it.
lazy from streamlit.web.cli import main as streamlit

# Names the file that every browser starts with.
FILE_VARIABLE = "LAGSCOPE_FILE"
# "off" turns autosave off for every browser.
AUTOSAVE_VARIABLE = "LAGSCOPE_AUTOSAVE"
# Takes the place of the platform's user-data folder.
FOLDER_VARIABLE = "LAGSCOPE_DATA_FOLDER"


def limit_blas_threads() -> None:
    """Before NumPy loads. Its OpenBLAS and SciPy's each keep spinning threads, which slow small fits."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def launch(file: Path | None, port: int | None, opens_browser: bool, autosaves: bool = True) -> None:
    """Serve until interrupted. Without a port, take the first free one from 8501."""
    if file:
        os.environ[FILE_VARIABLE] = str(file.resolve())
    if not autosaves:
        os.environ[AUTOSAVE_VARIABLE] = "off"
    options = [] if port is None else [f"--server.port={port}"]
    options += [] if opens_browser else ["--server.headless=true"]
    streamlit(["run", str(_dashboard_folder() / "app.py"), *options], prog_name="streamlit")


def _dashboard_folder() -> Path:
    """Where app.py and `components` are: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "dashboard"
    return installed if installed.exists() else package.parent
