"""This visitor's lab, what their page is showing of it, its uploads, and its jobs as they run."""

import copy
import json
import re
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

import streamlit as st

from rosacea.app import launch
from rosacea.app.lab import running, store
from rosacea.app.lab.sets import LabData
from rosacea.app.lab.state import Lab, LabRun, View
from rosacea.app.lab.views import shell
from rosacea.core.errors import RosaceaError
from rosacea.evaluation.scoring import Evaluation
from rosacea.evaluation.study import Run

AT_ONCE = 1.0
"""A job that ends within these seconds is waited for, and gets no progress bar."""


def connect() -> bool:
    """Start the page's scripts. False until page.js has said which browser this is."""
    shell.component("keys")(data=b"", key="keys.js")
    said = shell.component("page")(
        key="page.js", on_visitor_change=lambda: None, on_pressed_change=lambda: None
    )
    st.session_state["pressed"] = said.pressed
    if re.fullmatch("[0-9a-f]{32}", str(said.visitor)):
        st.session_state["visitor"] = said.visitor
    return "visitor" in st.session_state


def pressed(action: str) -> str | None:
    """The `data-value` of what has just been pressed, if this is its `data-action`."""
    name, value = st.session_state["pressed"] or ("", "")
    if name != action:
        return None
    st.session_state["pressed"] = None
    return str(value)


def lab() -> Lab:
    hosted = not launch.is_local(st.context.headers)
    return store.labs().lab(st.session_state["visitor"], hosted)


def view() -> View:
    """This tab's choices. A new tab starts from those that were made last."""
    if st.session_state.get("lab") != lab().key:
        st.session_state.update(lab=lab().key, view=copy.deepcopy(lab().view), case=None)
        st.session_state["waited for"] = 0
    return st.session_state["view"]


def settings() -> dict[str, Any]:
    return view().setdefault("settings", {})


def remembered(
    widget: Callable[..., Any], label: str, name: str, default: Any, /, **options: Any
) -> Any:
    """A widget whose value lives in the view, and so outlasts other tabs, pages and a reload."""

    def values() -> Any:
        return view() if name in View.__annotations__ else settings()

    def changed() -> None:
        values()[name], st.session_state["changed"] = st.session_state[key], key

    key, value = f"widget {name}", values().get(name, default)
    allowed: Sequence[Any] | None = options.get("options")
    if allowed is not None and isinstance(value, list):
        value = [each for each in value if each in allowed]
    elif allowed is not None and value not in allowed:
        value = default
    # To set a field that is being typed in would take away what was typed since.
    if st.session_state.get("changed") == key and st.session_state.get(key) == value:
        del st.session_state["changed"]
    else:
        st.session_state[key] = value
    return widget(label, key=key, on_change=changed, **options)


class ChosenRun(NamedTuple):
    """The run and split that are chosen."""

    number: int
    lab_run: LabRun
    split: str

    @property
    def run(self) -> Run:
        return self.lab_run.run

    @property
    def evaluation(self) -> Evaluation:
        return self.run.evaluations[self.split]


class NothingToShow(Exception):
    """Ends a page that has said what it lacks."""


def chosen_data() -> tuple[str, LabData | None]:
    key = view().get("data", running.DEMO)
    return key, lab().sets.get(key)


def runs_of_data() -> list[int]:
    key = chosen_data()[0]
    return [number for number, lab_run in reversed(lab().runs.items()) if lab_run.data == key]


def chosen_run() -> ChosenRun | None:
    if not (numbers := runs_of_data()):
        return None
    number = next((each for each in numbers if each == view().get("run")), numbers[0])
    lab_run = lab().runs[number]
    return ChosenRun(number, lab_run, lab_run.split_for(view().get("split")))


def require_data() -> tuple[str, LabData]:
    key, lab_data = chosen_data()
    return (
        (key, lab_data)
        if lab_data and lab_data.loaded
        else _lacks("This data has not been read.", "data")
    )


def require_run() -> ChosenRun:
    return chosen_run() or (require_data() and _lacks("This data has no run yet.", "train"))


def _lacks(what: str, page: str) -> NoReturn:
    if lab().waiting:
        st.write("One moment…")
    else:
        st.write(what)
        st.page_link(shell.page(page), label=f"Go to {page.capitalize()} →")
    raise NothingToShow


def offer_test(*lab_runs: LabRun) -> None:
    with st.popover("Open test"):
        st.write(
            "Look at the test split once, when your choices are made. "
            "Every later run on these photos will say that it came after."
        )
        st.button("Open the test split", on_click=running.open_test, args=(lab(), *lab_runs))


def showing_errors(act: Callable[..., object], *values: Any) -> None:
    """For a button's callback, which has nowhere to show an error."""
    try:
        act(*values)
    except RosaceaError as error:
        view()["failure"] = error.for_page


def catch_up() -> None:
    """Wait a moment for jobs that have just begun, and turn to what those that ended have made."""
    shown, deadline = view(), time.monotonic() + AT_ONCE
    for job in lab().jobs:
        if job.number > st.session_state["waited for"]:
            st.session_state["waited for"] = job.number
            if job.number > shown.get("job", 0):
                _dismiss()
            job.ended.wait(max(deadline - time.monotonic(), 0))
        if job.ended.is_set() and job.number > shown.get("job", 0):
            shown.update(job.changes | {"job": job.number})
    lab().view = shown


def _dismiss() -> None:
    view().update({"message": "", "failure": "", "undoes": None})


def _undo(lab_data: LabData) -> None:
    _dismiss()
    showing_errors(lab_data.undo)


def follow_jobs() -> None:
    with st.bottom:
        if text := view().get("failure") or view().get("message"):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                shell.show("failure" if view().get("failure") else "notice", text)
                key, changes = view().get("undoes") or ("", 0)
                if (lab_data := lab().sets.get(key)) and len(lab_data.undo_stack) == changes:
                    st.button("Undo", on_click=_undo, args=(lab_data,))
                st.button("Dismiss", on_click=_dismiss)
        # Asking also keeps the lab from being erased, and finds work that another tab began.
        st.fragment(_progress, run_every=0.4 if lab().waiting else 3)()


def _progress() -> None:
    if _is_behind():
        st.rerun()
    for job in lab().waiting[:1]:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.progress(job.share, shell.plain(f"{job.title}. {job.step}"))
            st.button("Cancel", on_click=job.cancel, key=f"cancel {job.number}")


def _is_behind() -> bool:
    """Whether a job has begun or ended since the page was drawn."""
    return st.session_state["lab"] != lab().key or any(
        job.number
        > (view().get("job", 0) if job.ended.is_set() else st.session_state["waited for"])
        for job in lab().jobs
    )


def notice_new_jobs() -> None:
    """End a page that may have begun a job while it was drawn."""
    if _is_behind():
        st.rerun()


WORDS = {
    "sending": "Sending file",
    "waiting": "The connection dropped. It will go on when the link is back.",
    "refused": "The server, or a proxy before it, refused the upload. It may be too large.",
    "unreadable": "A file could not be read. Choose it again.",
}


def uploader(
    label: str, kind: str, accept: str = "", folder: bool = False, about: object = ""
) -> None:
    data = {"label": label, "kind": kind, "accept": accept, "folder": folder, "about": str(about)}
    data |= {"key": lab().key, "words": WORDS}
    shell.component("upload", shell.html("uploader"))(
        data=json.dumps(data).encode(), key=f"upload-{kind}-{folder}", on_sent_change=lambda: None
    )
