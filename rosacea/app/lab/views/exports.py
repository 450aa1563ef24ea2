"""What leaves the lab: reports, runs and models. And the only ways to delete anything."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from rosacea.app.lab import differences, running, store
from rosacea.app.lab.state import LabRun
from rosacea.app.lab.views import session, shell
from rosacea.core.tables import to_csv
from rosacea.core.workspace import Workspace
from rosacea.evaluation import record
from rosacea.evaluation.report import PRIVATE, contents
from rosacea.modelfile import stored
from rosacea.modelfile.model import Model
from rosacea.selfcheck import exporting


def report(number: int, item: LabRun, split: str) -> None:
    each_class = session.lab().limits.audited_each_class

    def make(workspace: Workspace) -> bytes:
        run = item.run.on(split, workspace)
        made = contents(
            replace(run, study=replace(run.study, by=tuple(by))), workspace, faces, each_class
        )
        return record.zipped({k: v for k, v in made.items() if not k.startswith(PRIVATE)})

    st.write(
        f"One HTML page on the **{split}** split, with the audit and a methods paragraph. Beside "
        "it are SVG figures, CSV tables, and the run, which “Replay a run” repeats. It names no "
        "file and no person, so it is safe to send."
    )
    by = st.multiselect("Columns to group by. It holds no other.", item.run.data.group_names)
    faces = st.checkbox("Show faces. Then send it only with those people's consent.")
    _file("Make the report", f"report-{number}-{split}{'-faces' * faces}.zip", make, about=by)


def runs(number: int, item: LabRun, split: str) -> None:
    lab, run = session.lab(), item.run
    items = lab.runs
    rows = [
        {"run": title, "split": name, **evaluation.headline()}
        for other, title in differences.titles(items).items()
        for name, evaluation in items[other].run.evaluations.items()
    ]
    shell.show("table", rows)
    if edits := [f"{edit.name}: {edit}" for edit in run.study.edits]:
        shell.show("listed", f"Run {number}'s edits", edits)
    own = [row for each in run.evaluations.values() for row in each.rows()]
    _file(
        "Export each photo's result, for you alone",
        f"private-cases-{number}.csv",
        lambda _: to_csv(own),
    )
    _file(f"Export run {number}", f"run-{number}.zip", lambda _: record.to_zip(run))
    _model(run.model, f"run-{number}", f"run {number}'s model")
    _model(stored.shipped(), "rosacea", "the shipped model")

    def delete_run() -> None:
        lab.runs = {other: each for other, each in lab.runs.items() if other != number}

    with st.container(horizontal=True):
        _confirmed(f"Delete run {number}", "It cannot be brought back.", delete_run)
        _confirmed(
            "Remove its data set",
            "Its edits and all its runs go with it.",
            lambda: running.forget(lab, item.data),
        )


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
        "Erase everything",
        "All your data, edits and runs here.",
        lambda: store.labs().erase(lab),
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
    label: str,
    name: str,
    make: Callable[[Workspace], bytes],
    model: Model | None = None,
    about: object = None,
) -> None:
    """A file is made by one button and downloaded by the next, so that an error can be shown."""
    lab = session.lab()

    def work(workspace: Workspace) -> None:
        lab.last = lab.last | {"file": ((name, about), make(workspace))}

    made, content = lab.last.get("file", (None, b""))
    if made != (name, about):
        if st.button(label):
            lab.start(f"Making {name}", work, (name, about))
        return
    st.download_button(f"Download {name}", lambda: content, name, on_click="ignore", type="primary")
    for note in model.full_card().notes if model else ():
        shell.show("small", note)
