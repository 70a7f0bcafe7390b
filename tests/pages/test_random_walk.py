"""Seeded random walks through the dashboard. LAGSCOPE_WALK sets the number of actions, in walks of 50."""

import json
import os
import re

import numpy as np
import pytest

from lagscope.project.analysis import fit_of
from tests.pages.walker import FILES, Walker

ACTIONS_IN_A_WALK = 50
WALKS = int(os.environ.get("LAGSCOPE_WALK", "100")) // ACTIONS_IN_A_WALK
FIRST_PAGES = ("model", "forecast", "compare", "stationarity", "data", "correlogram")
NOT_A_NUMBER = re.compile(r"(?<![a-z])(nan|inf|nat)(?![a-z])", re.IGNORECASE)
TAG = re.compile("|".join(source.name.split()[0] for source in FILES))
RAW, ESCAPED = "<u>", r"\<u\>"
# Elements whose body or options Streamlit shows as they are.
PLAIN = ("code", "text", "selectbox", "multiselect")
NAMING_OTHERS = ("switch_", "name_", "reopen_", "undo", "redo", "back_to_data", "open_anyway")


def words_of(node):
    """Each text of an element, and whether it is rendered as Markdown."""
    if node.proto is None:
        return
    proto = node.proto.popover if node.type == "popover" else node.proto
    for field in ("label", "help", "body", "delta", "delta_description", "placeholder"):
        if words := getattr(proto, field, ""):
            is_plain = field == "placeholder" or (field == "body" and node.type in PLAIN)
            yield words, not is_plain
    for option in getattr(node, "options", ()):
        yield option, node.type not in PLAIN
    if node.type in ("dataframe", "table"):
        table = node.value
        cells = table.select_dtypes(exclude=["number", "datetime", "datetimetz"]).to_numpy().ravel()
        for cell in (*table.columns, *table.index, *cells):
            if isinstance(cell, str):
                yield cell, node.type == "table"


def faults_of(node, tags, page_words):
    if node.type == "exception":
        yield f"Exception: {node.message} {''.join(node.stack_trace[-4:])}"
        return
    for words, is_markdown in words_of(node):
        if "Lagscope failed" in words:
            yield f"Exception within a batch: {words}"
        if NOT_A_NUMBER.search(words):
            yield f"Not a number in {node.type}: {words}"
        if (RAW if is_markdown else ESCAPED) in words:
            yield f"{'Unescaped' if is_markdown else 'Needlessly escaped'} in {node.type}: {words}"
        # The shelf names the other files, and a refusal names the file that was not taken.
        if (
            set(TAG.findall(words)) - tags
            and not (node.key or "").startswith(NAMING_OTHERS)
            and node.type != "error"
            and "another tab" not in words
            and "Which takes its place?" not in page_words  # An update offers the new file's columns.
        ):
            yield f"Left over in {node.type}: {words}"
    if node.type in ("dataframe", "table"):
        numbers = node.value.select_dtypes("number").astype(float)
        if np.isinf(numbers).any(axis=None) and "infinite" not in page_words:
            yield f"Infinite in a table of {list(numbers)}"
        # An empty cell is a gap or a number that does not apply. A table without any number needs a reason.
        is_explained = all(node.value.get("concerns", [""])) or "without error" in page_words
        if numbers.size and numbers.isna().all(axis=None) and not is_explained:
            yield f"No number in a table of {list(numbers)}"
    if node.type == "bidi_component":
        figure = str({**json.loads(node.proto.bytes or "{}"), "revision": None})  # The revision is not drawn.
        if RAW in figure:
            yield f"Unescaped in the chart {node.key}"
        if set(TAG.findall(figure)) - tags:
            yield f"Left over in the chart {node.key}"
        html = json.loads(node.proto.json or "{}").get("html", "")
        if RAW in html or NOT_A_NUMBER.search(html) or set(TAG.findall(html)) - tags:
            yield f"Unescaped, not a number or left over in {node.key}: {html}"


def faults(app):
    work = app.session_state["workspace"]
    analysis = work.analysis
    plans = [analysis.plan, *(tried.plan for tried in (*analysis.pins, *work.trail))]
    sources = {analysis.source, *(file.source for plan in plans for file in plan.files)}
    if app.get("dialog") and (origin := work.shelf.find(work.item.came_from)):
        sources.add(origin.analysis.source)  # An update sets the new data beside the old.
    if any(dialog.proto.dialog.title == "Analyses" for dialog in app.get("dialog")):
        sources.update(item.analysis.source for item in work.shelf.items)
    tags = {tag for source in sources - {None} for tag in TAG.findall(source.content.decode())}
    tags.update(TAG.findall(" ".join(term.name for plan in plans for term in plan.terms)))
    page_words = " ".join(element.value for element in (*app.markdown, *app.caption, *app.warning, *app.info))
    for node in (node for block in app._tree.children.values() for node in block):
        yield from faults_of(node, tags, page_words)
    for tried in work.trail[:1]:
        aic = fit_of(analysis.reading(), tried.plan, tried.spec).aic
        if tried.aic != pytest.approx(aic, nan_ok=True):
            yield "The trail holds a model of other data"


def start(open_page, seed):
    first = open_page(FIRST_PAGES[seed % len(FIRST_PAGES)], FILES[seed % len(FILES)])
    return Walker([first, open_page("data", None, first.session_state["workspace"].browser)], seed)


def reachable(shelf):
    """By opening or reopening an analysis, and then by Undo or Redo."""
    return {
        state for item in shelf.items + shelf.closed for state in (*item.past, item.analysis, *item.future)
    }


@pytest.mark.parametrize("seed", range(WALKS))
def test_a_random_walk_meets_no_fault_and_loses_nothing(open_page, seed):
    walker = start(open_page, seed)
    shelf = walker.work.shelf
    for _ in range(ACTIONS_IN_A_WALK):
        walker.change_tab()
        shown, is_behind = walker.work.item, walker.work.analysis is not walker.work.item.analysis
        # A change after an Undo gives up what was undone, as in any editor.
        made = reachable(shelf) - set(shown.future)
        unseen = {item: item.analysis for item in shelf.items if item is not shown or is_behind}
        walker.step()
        log = "\n".join(walker.log)
        assert not list(faults(walker.app)), log
        assert made <= reachable(shelf), log
        assert all(item.analysis is analysis for item, analysis in unseen.items()), log


def test_the_walker_reaches_each_kind_of_control_on_the_model_page(open_page):
    kinds = {node.type for node, _ in Walker([open_page("model", "sunspots")], 0).controls()}
    assert kinds >= {"bidi_component", "button", "button_group", "toggle", "tab_container", "popover"}
