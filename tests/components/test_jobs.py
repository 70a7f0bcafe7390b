import threading

import pytest
from streamlit.testing.v1 import AppTest

from components import jobs
from lagscope.errors import Cancelled, DataError
from lagscope.model import warmup

PATIENCE = 20


class Interrupted(Exception):
    """Stands for the exception with which Streamlit ends a superseded run."""


class Work:
    """Runs until it is released or cancelled."""

    def __init__(self):
        self.release, self.cancelled, self.starts = threading.Event(), threading.Event(), []

    def run(self, number, monitor):
        self.starts.append(number)
        try:
            while not self.release.wait(0.005):
                monitor.check()
            monitor.check()
        except Cancelled:
            self.cancelled.set()
            raise
        return number


class Place:
    """Stands for the progress bar, and calls `then` whenever it is drawn."""

    def __init__(self, then):
        self.then, self.captions = then, []

    def container(self):
        return self

    empty = container

    def progress(self, _fraction, caption):
        self.captions.append(caption)
        self.then()


def interrupt():
    raise Interrupted


def in_a_session(steps):
    def script(steps):
        steps()

    assert not AppTest.from_function(script, args=(steps,), default_timeout=PATIENCE).run().exception


def start_and_leave(work, number):
    with pytest.raises(Interrupted):
        jobs.run("Working", work.run, number, place=Place(interrupt))


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(jobs, "QUIET_SECONDS", 0.01)
    monkeypatch.setattr(jobs, "GRACE_SECONDS", 5)
    monkeypatch.setattr(warmup, "is_ready", lambda: True)


def test_results_and_errors_come_back_inline():
    def refuse():
        raise DataError("No.")

    def steps():
        assert jobs.run("Adding", sum, (1, 2)) == 3
        with pytest.raises(DataError):
            jobs.run("Refusing", refuse)

    in_a_session(steps)


@pytest.mark.parametrize(("is_ready", "caption"), [(True, "Working…"), (False, jobs.COMPILING)])
def test_slow_work_says_what_it_waits_for(is_ready, caption, monkeypatch):
    monkeypatch.setattr(warmup, "is_ready", lambda: is_ready)
    work = Work()
    place = Place(work.release.set)
    in_a_session(lambda: jobs.run("Working", work.run, 1, place=place))
    assert place.captions[0] == caption


def test_the_next_run_takes_over_a_job_that_it_still_wants():
    work = Work()

    def steps():
        start_and_leave(work, 1)
        assert jobs.run("Working", work.run, 1, place=Place(work.release.set)) == 1

    in_a_session(steps)
    assert work.starts == [1]


def test_a_superseded_job_stops_at_once():
    work = Work()

    def steps():
        start_and_leave(work, 1)
        assert jobs.run("Working", work.run, 2, place=Place(work.release.set)) == 2
        assert work.cancelled.wait(jobs.GRACE_SECONDS / 2)

    in_a_session(steps)


def test_a_job_that_is_left_stops(monkeypatch):
    monkeypatch.setattr(jobs, "GRACE_SECONDS", 0.01)
    work = Work()
    in_a_session(lambda: start_and_leave(work, 1))
    assert work.cancelled.wait(PATIENCE)


def test_a_job_that_lasts_is_still_there_on_return(monkeypatch):
    monkeypatch.setattr(jobs, "GRACE_SECONDS", 0.0)
    work = Work()

    def steps():
        with pytest.raises(Interrupted):
            jobs.run("Working", work.run, 1, place=Place(interrupt), lasts=True)
        assert not work.cancelled.wait(0.1)
        assert jobs.run("Working", work.run, 1, place=Place(work.release.set), lasts=True) == 1

    in_a_session(steps)
    assert work.starts == [1]
