"""Choosing the data, and the edits to it."""

from pathlib import Path

import streamlit as st

from rosacea.app.lab import running
from rosacea.app.lab.running import DEMO
from rosacea.app.lab.state import Lab, LabData
from rosacea.app.lab.views import session, shell
from rosacea.app.lab.views.session import uploader
from rosacea.app.launch import Launch
from rosacea.core.paths import cache_folder
from rosacea.core.workspace import Workspace
from rosacea.datasets import download, sources
from rosacea.datasets.names import Question
from rosacea.datasets.sources import File

PAPER, ZIP, FOLDER = "The paper's data", "Upload a ZIP", "Upload a folder"


def choose() -> str | None:
    """Show the choice of data. Return the key of the set that is chosen, if it has been read."""
    lab = session.lab()
    paths = [] if lab.hosted else map(Path, Launch.current().data)
    folders = {f"Folder {n}: {path.name}": path for n, path in enumerate(paths, 1)}
    offered = [DEMO, *folders, *[PAPER] * (not lab.hosted), *lab.sets, *lab.unread, ZIP, FOLDER]
    key = session.remembered(
        st.selectbox, "Data", "data", DEMO, options=list(dict.fromkeys(offered))
    )
    # Choosing a set reads it, once. After a failure, a button does.
    fresh = session.view().get("opened") != key and key not in {*lab.sets, *lab.unread}
    session.view()["opened"] = key

    if key == DEMO and key not in lab.sets and (fresh or st.button("Load the demo set")):
        running.read_demo(lab)
    elif key in folders and (st.button("Read the folder again") or fresh):
        folder = folders[key]
        running.read_files(
            lab, key, folder.name, lambda _: sources.of_path(folder, lab.limits.files)
        )
    elif key == PAPER and key not in lab.sets:
        shell.show("small", download.CREDIT)
        here = download.is_complete(cache_folder() / "paper")
        if st.button("Load it" if here else "Download it and train") or (fresh and here):
            running.read_files(lab, key, "the paper's data", _paper)
    elif key in (ZIP, FOLDER):
        _upload(lab, key == FOLDER)

    if key in lab.unread:
        _ask(lab, key)
    elif data := lab.sets.get(key):
        shell.show("small", data.source.summary())
        _edits(data)
        return key
    return None


def _paper(workspace: Workspace) -> dict[str, File]:
    download.fetch(cache_folder() / "paper", workspace.progress)
    return sources.of_path(cache_folder() / "paper", sources.FileLimits())


def _upload(lab: Lab, folder: bool) -> None:
    uploader(
        f"Choose a {'folder' if folder else 'ZIP file'}", "data", ".zip" * (not folder), folder
    )
    shell.show(
        "small",
        "Folders named normal and rosacea, with or without train, val and test, or a table of "
        f"labels. At most {lab.limits.files.files:,} files and "
        f"{lab.limits.upload_bytes / 2**20:,.0f} MB. They stay in memory, for you alone.",
    )


def _ask(lab: Lab, key: str) -> None:
    questions = lab.unread[key].questions
    with st.form(f"questions {key} {questions}"):
        answers = [_answer(question) for question in questions]
        if st.form_submit_button("Use these answers"):
            running.answer(lab, key, answers)


def _answer(question: Question) -> str | None:
    if len(question.answers) == 1:
        return question.answers[0] if st.checkbox(shell.plain(question.text)) else None
    own = question.name if question.choice == "classes" else None
    words = {"": "None does", own: "a class of its own"}
    return st.radio(
        shell.plain(question.text),
        question.answers,
        None,
        lambda each: shell.plain(words.get(each) or each),
    )


def _edits(data: LabData) -> None:
    if not data.edits:
        return
    with st.expander(f"Label edits: {len(data.edits)}", key="edits"):
        st.caption("They apply to the next run. No file is touched.")
        applying = set(data.applying())
        for name, edit in data.edits.items():
            gone = " (not applied: the file has changed or gone)" * (edit not in applying)
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                shell.show("small", f"{name}: {edit}{gone}")
                st.button("Undo", key=f"undo {name}", on_click=data.undo, args=(name,))
