"""What leaves the lab: reports, runs and models. And the only ways to delete anything."""

import json
from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from rosacea.app.hosting.memory import MB
from rosacea.app.lab import running, store
from rosacea.app.lab.state import View
from rosacea.app.lab.views import session, shell
from rosacea.app.lab.views.session import ChosenRun
from rosacea.core import files
from rosacea.core.tables import to_csv
from rosacea.core.workspace import Workspace
from rosacea.evaluation import record
from rosacea.evaluation.report import PRIVATE, contents
from rosacea.modelfile import stored
from rosacea.modelfile.model import RECOGNISABLE, Model
from rosacea.selfcheck import exporting

PACKING = 60 * MB
"""What it takes to pack a model and the runtime, beyond a job's own memory."""


def report(shown: ChosenRun) -> None:
    number, lab_run, split = shown
    each_class = session.lab().limits.audited_each_class

    def make(workspace: Workspace) -> bytes:
        run = lab_run.run.on(split, workspace)
        run = replace(run, study=replace(run.study, by=tuple(by)))
        made = contents(run, workspace, faces, each_class)
        return files.zipped({k: v for k, v in made.items() if not k.startswith(PRIVATE)})

    shell.show("title", "Report")
    st.write(
        f"One HTML page on the **{split}** split, with the audit and a methods paragraph. Beside "
        "it are SVG figures, CSV tables, and the run, which “Replay a run” repeats. It names no "
        "file and no person, so it is safe to send."
    )
    columns = lab_run.run.data.group_names
    by = session.remembered(
        st.multiselect,
        "Columns to group by. The report holds no other column.",
        "by",
        [],
        options=columns,
    )
    faces = st.checkbox("Show faces. Then send it only with those people's consent.")
    download("Download the report", f"report-{number}-{split}{'-faces' * faces}.zip", make, by)


def run(shown: ChosenRun) -> None:
    number, done = shown.number, shown.run
    shell.show("title", f"Run {number}")
    download("Download the run", f"run-{number}.zip", lambda _: record.to_zip(done))
    download(
        "Download each photo's result, for you alone",
        f"private-cases-{number}.csv",
        lambda _: to_csv([row for each in done.evaluations.values() for row in each.rows()]),
    )
    if edits := [{"its edits": edit.name, "": str(edit)} for edit in done.study.edits]:
        shell.show("table", edits[:200])


def models(shown: ChosenRun | None) -> None:
    if shown:
        shell.show("title", f"Run {shown.number}'s model")
        if not shown.run.model.has_file:
            shell.show("small", "It has no file: it is its training photos, or a Python object.")
        elif shown.run.model.card.shows_people:
            shell.show("small", RECOGNISABLE)
        else:
            _model(shown.run.model, f"run-{shown.number}")
    shell.show("title", "The shipped model")
    _model(stored.shipped(), "rosacea")


def _model(model: Model, name: str) -> None:
    def button(suffix: str) -> None:
        def make(workspace: Workspace) -> bytes:
            with workspace.reserved(PACKING):
                return exporting.as_file(suffix, model)

        download(f"Download {name}{suffix}", name + suffix, make, model=model)

    with st.container(horizontal=True):
        button(".onnx")
        if model.is_screening:
            button(".html")
    shell.show(
        "small",
        "The ONNX file needs only onnxruntime."
        + " The HTML file is the self-check, and works offline." * model.is_screening,
    )


def download(
    label: str,
    name: str,
    make: Callable[[Workspace], bytes],
    about: object = None,
    model: Model | None = None,
) -> None:
    """A job makes the file, so that an error can be shown, and `deliver` hands it over."""
    lab = session.lab()

    def work(workspace: Workspace) -> View:
        if lab.last.get("file", [None])[0] != (name, about):
            lab.last = lab.last | {"file": ((name, about), make(workspace))}
        notes = model.full_card().notes if model else []
        return {"message": " ".join([f"Made {name}.", *notes])}

    if st.button(label, icon=":material/download:"):
        lab.start(f"Making {name}", work, (name, about))
        st.session_state["awaited"] = name, about, lab.jobs[-1].number


def deliver() -> None:
    """Send this tab the file that it asked for, on whatever page, until it says that it has it."""
    name, about, job = st.session_state.get("awaited") or ("", None, 0)
    made, content = session.lab().last.get("file", (None, b""))
    if made == (name, about) and job <= session.view().get("job", 0):
        shell.component("download")(
            data=json.dumps([name, job]).encode() + b"\n" + content,
            key="download.js",
            on_saved_change=lambda: st.session_state.update(awaited=None),
        )


def deleting(shown: ChosenRun | None) -> None:
    lab, (key, lab_data) = session.lab(), session.chosen_data()

    def delete_run(number: int) -> None:
        lab.runs = {other: each for other, each in lab.runs.items() if other != number}

    def erase() -> None:
        for each in lab.sets.values():
            each.forget()
        store.labs().erase(lab)

    shell.show("title", "What is kept")
    shell.show(
        "small",
        f"Your work stays in this server's memory until {lab.limits.kept_seconds / 60:.0f} minutes "
        "after you leave. Download what you need."
        if lab.hosted
        else "Runs and uploads stay while the app runs, for up to a week after you leave. "
        "The edits and answers for a folder on this computer outlast the app.",
    )
    with st.container(horizontal=True):
        if shown:
            _confirmed(
                f"Delete run {shown.number}",
                "It cannot be brought back, nor can its model.",
                lambda: delete_run(shown.number),
            )
        if lab_data:
            _confirmed(
                "Remove this data set",
                "Its answers, its edits and all its runs go with it. No photo is deleted.",
                lambda: running.forget(lab, key),
            )
        _confirmed("Erase everything", "All your uploads, answers, edits and runs here.", erase)


def _confirmed(label: str, warning: str, act: Callable[[], object]) -> None:
    @st.dialog(label)
    def ask() -> None:
        st.write(warning)
        if st.button("Yes, do it", type="primary"):
            act()
            st.rerun()

    busy = bool(session.lab().waiting)
    if st.button(label, type="tertiary", icon=":material/delete:", disabled=busy):
        ask()
