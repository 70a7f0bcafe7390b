import subprocess
import sys
from pathlib import Path

import pytest

from lagscope.cli import main


@pytest.mark.parametrize(
    ("arguments", "words"), [(["absent.csv"], "not a file"), (["--port", "70000"], "not a port")]
)
def test_a_bad_argument_ends_with_its_cause(arguments, words, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    assert stopped.value.code == 2
    assert words in capsys.readouterr().err


# Says what OpenBLAS will read, at the moment when NumPy is first imported.
AT_NUMPY = """
import asyncio, os, runpy, sys, time
class Watch:
    def find_spec(self, name, *_):
        if name == "numpy":
            print(os.environ.get("OPENBLAS_NUM_THREADS"), flush=True)
            os._exit(0)
sys.meta_path.insert(0, Watch())
"""
COMMAND = "from lagscope.cli import main; main(['forecast', 'any.csv'])"
SERVER = "asyncio.run(runpy.run_path('app.py')['startup'].warming_up(None).__aenter__()); time.sleep(60)"


@pytest.mark.parametrize("start", [COMMAND, SERVER], ids=["command", "server"])
@pytest.mark.parametrize(("given", "threads"), [(None, "1"), ("4", "4")])
def test_blas_gets_one_thread_unless_told_otherwise(start, given, threads, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS")
    if given:
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", given)
    said = subprocess.check_output([sys.executable, "-c", AT_NUMPY + start], cwd=Path(__file__).parents[1])
    assert said.decode().strip() == threads
