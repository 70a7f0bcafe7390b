"""The sidebar's Project menu: save, open, and update the data."""

from collections.abc import Callable

import streamlit as st

from components import guard, jobs, questions, text
from components.batch.tables import fared
from components.batch.view import open_analyses
from components.chart import chart
from components.uploader import file_input
from components.workspace import Workspace
from lagscope.figures.project import update_figure
from lagscope.figures.series import name_of
from lagscope.project import file
from lagscope.project.analysis import Analysis
from lagscope.project.file import Named
from lagscope.project.siblings import holds_many
from lagscope.project.update import Answers, Update, others_carried_over, update
from lagscope.reading.reader import Ambiguity, Source

_MENU = "project_menu"
_UPDATE = "_update"
_QUESTION = "_update_question"


def menu(work: Workspace) -> None:
    popover = st.popover(
        "Project", icon=":material/folder_open:", key=_MENU, on_change="rerun", width="stretch"
    )
    if popover.open:
        with popover:
            _offer(work)
    if _UPDATE in st.session_state:
        _show_update(*st.session_state[_UPDATE])
    elif _QUESTION in st.session_state:
        _ask(work, *st.session_state[_QUESTION])


def _offer(work: Workspace) -> None:
    if source := work.analysis.source:
        with guard.sentences():
            others = [Named(item.analysis, item.name) for item in work.others_of_file]
            content = jobs.run("Saving the project", file.save, Named(work.analysis, work.item.name), *others)
            st.download_button(
                "Save the project",
                content,
                file.file_name(source),
                icon=":material/download:",
                type="primary",
            )
            whose = f", for all {len(others) + 1:,} analyses of this file" if others else ""
            st.caption(f"One file with the data, regressors, scenarios, pinned models and settings{whose}.")
    _uploader("Open a project", "open_project", lambda chosen: _open(work, chosen))
    if source:
        explanation = "Keeps the model and all settings, and shows how the old forecast fared."
        _uploader(
            "Update the data from a newer file", "update_data", lambda new: _update(work, new), explanation
        )


def _uploader(label: str, name: str, take: Callable[[Source], None], explanation: str | None = None) -> None:
    def uploaded(sources: list[Source]) -> None:
        st.session_state[_MENU] = False
        take(sources[0])

    with st.container(key=name):
        file_input(label, name, uploaded, help=explanation)


def _open(work: Workspace, source: Source) -> None:
    work.open_all(jobs.run("Opening the project", file.load_all, source))


def _update(work: Workspace, source: Source, answers: Answers = ()) -> None:
    """The analyses of the old file stay on the shelf beside those of the new."""
    try:
        result = jobs.run("Checking the old forecast", update, work.analysis, source, answers)
    except Ambiguity as doubt:
        st.session_state[_QUESTION] = doubt, source, answers
        return
    others = [Named(item.analysis, item.name) for item in work.others_of_file]
    carried = jobs.run("Updating the other series", others_carried_over, others, source, answers)
    before = open_analyses(work)
    work.open_all([Named(result.analysis, work.item.name), *carried])
    st.session_state[_UPDATE] = result, before, (result.analysis, *(each.analysis for each in carried))


def _dismiss() -> None:
    st.session_state.pop(_UPDATE, None)
    st.session_state.pop(_QUESTION, None)


@st.dialog("A question about the newer file", width="medium", on_dismiss=_dismiss)
def _ask(work: Workspace, doubt: Ambiguity, source: Source, answers: Answers) -> None:
    if (value := questions.ask(doubt, "update_answer")) is not None:
        _dismiss()
        guard.safely(_update)(work, source, (*answers, (doubt.option, value)))
        st.rerun()


@st.dialog("The data is updated", width="medium", on_dismiss=_dismiss)
def _show_update(result: Update, before: tuple[Analysis, ...], after: tuple[Analysis, ...]) -> None:
    carried, others = len(after) - 1, len(before) - 1
    is_many = holds_many(before[0].reading(), before[0].plan)
    if is_many and result.verdict:
        with guard.sentences():
            fared(before, after)
    if result.verdict:
        whose = f"{text.markdown(name_of(result.after.data))}: " if is_many else ""
        st.markdown(f"**{whose}{result.verdict}**")
        chart(update_figure(result), key="old_forecast")
    st.markdown(" ".join(map(text.markdown, result.notes)))
    if others:
        left = (
            " The rest could not be found or read in it, and keep the old data." if carried < others else ""
        )
        st.markdown(f"Other analyses carried over to the new file: {carried:,} of {others:,}.{left}")
    st.caption("Your models are the same, fitted again to the new file. Save the project to keep the update.")
