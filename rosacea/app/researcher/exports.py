"""What leaves the lab: reports, runs and models. And the only ways to delete anything."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from rosacea.app import labs, shell
from rosacea.app.researcher import session
from rosacea.core.workspace import Workspace
from rosacea.evaluation import record
from rosacea.evaluation.lab import differences, reading, running
from rosacea.evaluation.lab.state import Entry
from rosacea.evaluation.runs import Run
from rosacea.modelfile import stored
from rosacea.modelfile.model import Model
from rosacea.selfcheck import exporting


def report(number: int, entry: Entry, split: str) -> None:
    each_class = session.lab().limits.audited_each_class

    def make(workspace: Workspace) -> bytes:
        from rosacea.evaluation.report import contents

        cropping = running.cropping(workspace, entry.run.align)
        return record.zipped(contents(_for_sharing(entry.run), split, cropping, faces, each_class))

    st.write(
        f"One HTML page on the **{split}** split, with the audit and a methods paragraph. Beside "
        "it are SVG figures, CSV tables, and the run, which “Replay a run” repeats."
    )
    faces = st.checkbox("Show faces in the report")
    _file("Make the report", f"report-{number}-{split}{'-faces' * faces}.zip", make)


def runs(number: int, entry: Entry, split: str) -> None:
    lab, run = session.lab(), entry.run
    entries = lab.runs
    rows = [
        {"run": title, "split": name, **evaluation.headline()}
        for other, title in differences.titles(entries).items()
        for name, evaluation in entries[other].run.evaluations.items()
    ]
    shell.show("table", rows)
    if run.edits:
        shell.show("listed", f"Run {number}'s edits", run.edits)
    _file(f"Export run {number}", f"run-{number}.zip", lambda _: record.to_zip(_for_sharing(run)))
    _model(run.model, f"run-{number}", f"run {number}'s model")
    _model(stored.shipped(), "rosacea", "the shipped model")

    def delete_run() -> None:
        lab.runs = {other: each for other, each in lab.runs.items() if other != number}

    with st.container(horizontal=True):
        _confirmed(f"Delete run {number}", "It cannot be brought back.", delete_run)
        _confirmed(
            "Remove its data set",
            "Its edits and all its runs go with it.",
            lambda: reading.forget(lab, entry.data),
        )


def _for_sharing(run: Run) -> Run:
    return replace(run, data=run.data.for_sharing())


def keeping() -> None:
    """Say how long the work is kept, and offer to end that."""
    lab = session.lab()
    st.caption(
        f"Your work stays in this server's memory until {lab.limits.kept_seconds / 60:.0f} minutes "
        "after you leave. Export what you need."
        if lab.hosted
        else "Your work stays while the app runs, for up to a week after you leave this page."
    )
    _confirmed(
        "Erase everything", "All your data, edits and runs here.", lambda: labs.shelf().erase(lab)
    )


def _confirmed(label: str, warning: str, act: Callable[[], object]) -> None:
    @st.dialog(label)
    def ask() -> None:
        st.write(warning)
        if st.button("Yes, do it", type="primary"):
            act()
            st.rerun()

    if st.button(
        label, type="tertiary", icon=":material/delete:", disabled=bool(session.lab().waiting)
    ):
        ask()


def _model(model: Model, name: str, what: str) -> None:
    def button(suffix: str, kind: str) -> None:
        write = exporting.BY_SUFFIX[suffix]
        _file(f"Export {what} as {kind}", name + suffix, lambda _: write(model), model)

    button(".onnx", "an ONNX file")
    if model.is_screening:
        button(".html", "an offline page")


def _file(
    label: str, name: str, make: Callable[[Workspace], bytes], model: Model | None = None
) -> None:
    """A file is made by one button and downloaded by the next, so that an error can be shown."""
    lab = session.lab()

    def work(workspace: Workspace) -> None:
        lab.last = lab.last | {"file": (name, make(workspace))}

    made, content = lab.last.get("file", (None, b""))
    if made != name:
        if st.button(label):
            lab.start(f"Making {name}", work)
        return
    st.download_button(f"Download {name}", lambda: content, name, on_click="ignore", type="primary")
    for note in model.full_card().notes if model else ():
        shell.show("small", note)
