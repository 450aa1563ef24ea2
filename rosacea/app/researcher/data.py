"""Choosing the data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st

from rosacea.app import shell
from rosacea.app.launch import Launch
from rosacea.app.researcher import jobs
from rosacea.core.paths import cache_folder
from rosacea.core.workspace import Workspace
from rosacea.datasets import download, loading, names, sources
from rosacea.datasets.choices import Choices
from rosacea.datasets.sources import File

DEMO, PAPER, ZIP, FOLDER = (
    "Demo set (synthetic)",
    "The paper's data",
    "Upload a ZIP",
    "Upload a folder",
)


@dataclass
class Pending:
    """Files that wait to hear what their class names mean."""

    name: str
    files: dict[str, File]
    unknown: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)


def choose() -> bool:
    """Show the choice of data. Return whether other data was just loaded."""
    lab, local = jobs.lab(), shell.is_local()
    folders = {
        f"Folder {n}: {Path(path).name}": Path(path)
        for n, path in enumerate(Launch.current().data, 1)
        if local
    }
    on_this_computer = [*folders, PAPER] if local else []
    choice = st.selectbox("Data", [DEMO, *on_this_computer, ZIP, FOLDER])
    store, before = shell.visitor_store(), lab.source
    fresh = lab.choice != choice
    if fresh:
        lab.choice = choice
        store.pop("pending", None)

    if choice == DEMO and (fresh or (lab.source is None and st.button("Load the demo set"))):
        jobs.run(lambda workspace: lab.use_demo())
    elif choice in folders and (st.button("Read the folder again") or fresh):
        _open(
            folders[choice].name,
            lambda workspace: sources.of_path(folders[choice], lab.limits.files),
        )
    elif choice == PAPER:
        jobs.show("text", download.CREDIT)
        here = download.is_complete(cache_folder() / "paper")
        if st.button("Load it" if here else "Download it and train") or (fresh and here):
            _open("the paper's data", _paper)
    elif choice in (ZIP, FOLDER):
        _upload(choice == FOLDER)

    if pending := store.get("pending"):
        _ask(pending)
    if lab.source:
        jobs.show("text", lab.data.summary())
    return lab.source is not before


def _paper(workspace: Workspace) -> dict[str, File]:
    download.fetch(cache_folder() / "paper", workspace.progress)
    return sources.of_path(cache_folder() / "paper", sources.FileLimits())


def _upload(folder: bool) -> None:
    limits, widget = jobs.lab().limits.files, "folder" if folder else "archive"
    shell.take_uploads(widget, lambda files: shell.visitor_store().update(uploads=files))
    st.file_uploader(
        "Folders named normal and rosacea, with or without train, val and test, "
        "or a CSV with file and label",
        None if folder else "zip",
        "directory" if folder else False,
        shell.widget_key(widget),
    )
    st.caption(
        f"At most {limits.files:,} files and {limits.expanded_bytes / 1e9:g} GB unpacked. "
        "They stay in memory, for you alone."
    )
    if uploads := shell.visitor_store().pop("uploads", None):
        name = sources.tidy(uploads[0][0]).split("/")[0]
        _open(name, lambda workspace: sources.of_uploads(uploads, limits))


def _open(name: str, list_files: Callable[[Workspace], dict[str, File]]) -> None:
    shell.visitor_store().pop("pending", None)
    if (files := jobs.run(list_files)) is not None:
        _assemble(Pending(name, files))


def _assemble(pending: Pending) -> None:
    def assemble(workspace: Workspace) -> None:
        try:
            jobs.lab().admit(pending.files)
            jobs.lab().use(
                loading.assemble(pending.name, pending.files, workspace, Choices(pending.answers))
            )
        except names.UnknownClasses as question:
            pending.unknown = question.names[:20]
            shell.visitor_store()["pending"] = pending

    shell.visitor_store().pop("pending", None)
    jobs.run(assemble)


def _ask(pending: Pending) -> None:
    place = st.empty()
    with place.container(), st.form(f"classes {len(pending.answers)}"):
        answers = {}
        for number, name in enumerate(pending.unknown):
            jobs.show("text", f"Which class is “{name}”?")
            answers[name] = st.radio(
                f"Class name {number + 1}",
                names.ANSWERS,
                None,
                horizontal=True,
                label_visibility="collapsed",
            )
        sent = st.form_submit_button("Use these classes")
    if sent:
        place.empty()
        pending.answers |= {name: answer for name, answer in answers.items() if answer}
        _assemble(pending)
        if shell.visitor_store().get("pending"):
            st.rerun()
