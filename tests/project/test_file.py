import json
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lagscope.errors import DataError
from lagscope.forecasting.pins import Pin
from lagscope.identify.choices import Choices
from lagscope.model.spec import Spec
from lagscope.project import file
from lagscope.project.analysis import Analysis
from lagscope.reading.examples import EXAMPLES
from lagscope.reading.reader import Source
from lagscope.regressors.plan import RegressorFile, RegressorPlan

AIRLINE = Spec.of((0, 1, 1), (0, 1, 1, 12), transform="log")
ANALYSIS = Analysis(EXAMPLES["airline"].source, choices=Choices.of(AIRLINE), pins=(Pin(AIRLINE),))


def opened(content):
    return file.load(Source("work.lagscope", content))


def edited(path, value, analysis=ANALYSIS):
    document = json.loads(file.save(analysis))
    *parents, name = path.split(".")
    record = document
    for parent in parents:
        record = record[parent]
    record[name] = value
    return json.dumps(document).encode()


def test_a_project_opens_to_what_was_saved():
    assert opened(file.save(ANALYSIS)) == ANALYSIS


def test_untouched_settings_stay_untouched():
    analysis = Analysis(ANALYSIS.source)
    assert opened(file.save(analysis)) == analysis


def test_the_saved_model_wins_over_another_suggestion():
    assert opened(edited("model.ar", [1, 2, 3, 4], Analysis(ANALYSIS.source))).spec().ar == (1, 2, 3, 4)


def test_a_project_with_sorted_keys_opens_with_its_saved_model():
    document = json.loads(edited("model.ar", [1, 2, 3, 4], Analysis(ANALYSIS.source)))
    resorted = Source("sorted.json", json.dumps(document, sort_keys=True).encode())
    assert file.analyses_of(resorted)[0].analysis.spec().ar == (1, 2, 3, 4)


@pytest.mark.parametrize("analysis", [ANALYSIS, Analysis(ANALYSIS.source)])
def test_an_edit_of_the_choices_wins_over_the_saved_model(analysis):
    assert opened(edited("analysis.choices.ar", [1, 2], analysis)).spec().ar == (1, 2)


def test_a_choice_that_is_edited_to_null_follows_its_suggestion_again():
    own = replace(ANALYSIS, choices=ANALYSIS.choices.with_orders(p=5))
    assert opened(edited("analysis.choices.ar", None, own)).choices.ar is None


def test_all_analyses_of_a_file_are_saved_with_its_bytes_once():
    analyses = (file.Named(ANALYSIS), file.Named(Analysis(ANALYSIS.source), "Second thoughts"))
    saved = file.save(*analyses)
    assert file.load_all(Source("work.lagscope", saved)) == analyses
    assert len(json.loads(saved)["files"]) == 1


def test_text_stays_readable_and_a_shared_binary_file_is_stored_once():
    plan = RegressorPlan(files=(RegressorFile(Source("x.xls", bytes(range(256)))),))
    analysis = replace(ANALYSIS, pins=(Pin(AIRLINE, plan), Pin(Spec(), plan)))
    saved = file.save(analysis)
    assert sorted(kind for entry in json.loads(saved)["files"].values() for kind in entry) == [
        "base64",
        "text",
    ]
    assert opened(saved) == analysis


def test_a_project_is_known_by_its_content_and_data_is_not_one():
    assert file.analyses_of(Source("renamed.json", file.save(ANALYSIS))) == (file.Named(ANALYSIS),)
    assert file.analyses_of(ANALYSIS.source) == (file.Named(Analysis(ANALYSIS.source)),)


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("version", 3, "Upgrade Lagscope"),
        ("version", "1", "no version"),
        ("others", [1], "others has"),
        ("name", 1, "name has"),
        ("files", [], "files cannot be read"),
        ("analysis", None, "wrong kind"),
        ("analysis.source", None, "no data"),
        ("analysis.source.content", "0", "analysis.source.content"),
        ("analysis.source.name", "\ud800", "analysis.source.name"),
        ("analysis.choices.d", "one", "analysis.choices.d"),
        ("analysis.choices.d", True, "analysis.choices.d"),
        ("analysis.choices.d", 7, "d is 7"),
        ("analysis.choices.seasons", [{"m": -3}], "season length"),
        ("analysis.choices.ar", [3, 1], "rising order"),
        ("analysis.choices.ar", [-1], "not an order"),
        ("analysis.choices.transform", {"power": 1e9}, "not a transform"),
        ("analysis.forecast.horizon", 10**30, "analysis.forecast.horizon"),
        ("analysis.plan.terms", [{"kind": "unheard of", "name": "x"}], r"terms\[0\].kind"),
        ("analysis.plan.terms", [{"kind": "column"}], "lacks a field"),
        ("analysis.colour", "red", "unknown field 'colour'"),
    ],
)
def test_a_wrong_value_is_refused_by_name(path, value, words):
    with pytest.raises(DataError, match=words):
        opened(edited(path, value))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda saved: saved[: len(saved) // 2], "cut short"),
        (lambda saved: saved.replace(b",622", b",623"), "checksum"),
        (lambda saved: b"", "not a project"),
        (lambda saved: saved[:-1] + b', "x": ' + b"[" * 100_000, "not valid JSON"),
        (lambda saved: saved[:-1] + b', "x": [' + b"[]," * file.MAX_VALUES + b"0]}", "values"),
    ],
)
def test_a_damaged_file_is_refused(damage, words):
    with pytest.raises(DataError, match=words):
        opened(damage(file.save(ANALYSIS)))


def test_the_size_limit_holds_both_ways(monkeypatch):
    saved = file.save(ANALYSIS)
    monkeypatch.setattr(file, "MAX_BYTES", len(saved) - 1)
    for attempt in (lambda: opened(saved), lambda: file.save(ANALYSIS)):
        with pytest.raises(DataError, match="over"):
            attempt()


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.floats(0, 1, exclude_max=True), st.sampled_from([b"", b"0", b"-", b"99", b'"', b"[", b"}", b"\xff"])
)
def test_any_changed_byte_gives_an_analysis_or_a_sentence(place, replacement):
    saved = file.save(ANALYSIS)
    at = int(place * saved.index(b'"files": {'))
    try:
        analysis = opened(saved[:at] + replacement + saved[at + 1 :])
    except DataError as error:
        assert str(error).startswith("work.lagscope")
    else:
        assert analysis.source.content == ANALYSIS.source.content
