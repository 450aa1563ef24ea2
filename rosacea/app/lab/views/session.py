"""This visitor's lab, what their page is showing of it, its uploads, and its jobs as they run."""

import copy
import json
import secrets
import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import streamlit as st

from rosacea.app import launch
from rosacea.app.lab import store
from rosacea.app.lab.state import Lab, View
from rosacea.app.lab.views import shell

AT_ONCE = 1.0
"""A job that ends within these seconds is waited for, and gets no progress bar."""


def lab() -> Lab:
    """Where a host passes no cookie on, the lab lasts as long as Streamlit's session."""
    visitor = st.context.cookies.get(store.COOKIE) or st.session_state.setdefault(
        "visitor", secrets.token_hex(16)
    )
    return store.labs().lab(visitor, hosted=not launch.is_local(st.context.headers))


def view() -> View:
    """This tab's choices. A new tab starts from those that were made last."""
    if st.session_state.get("lab") != lab().key:
        st.session_state.update(lab=lab().key, view=copy.deepcopy(lab().view))
        st.session_state["waited for"] = 0
    return st.session_state["view"]


def remembered(
    widget: Callable[..., Any], label: str, name: str, default: Any, **options: Any
) -> Any:
    """A widget whose value lives in the view, and so outlasts other tabs, pages and a reload."""

    def values() -> Any:
        return view() if name in View.__annotations__ else view().setdefault("settings", {})

    key, value = f"widget {name}", values().get(name, default)
    allowed: Sequence[Any] | None = options.get("options")
    st.session_state[key] = default if allowed is not None and value not in allowed else value
    return widget(
        label, key=key, on_change=lambda: values().update({name: st.session_state[key]}), **options
    )


def catch_up() -> None:
    """Wait a moment for jobs that have just begun, and turn to what those that ended have made."""
    shown, deadline = view(), time.monotonic() + AT_ONCE
    for job in lab().jobs:
        if job.number > st.session_state.get("waited for", 0):
            st.session_state["waited for"] = job.number
            if job.number > shown.get("job", 0):
                shown.pop("message", None)
            job.ended.wait(max(deadline - time.monotonic(), 0))
        if job.ended.is_set() and job.number > shown.get("job", 0):
            shown.update(job.changes | {"job": job.number})
    lab().view = shown


def follow_jobs() -> None:
    """End the page. While a job runs, any click stops only this watching of it."""
    _stay_in_touch()
    with st.bottom:
        if message := view().get("message"):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                shell.show("notice", message)
                st.button("Dismiss", on_click=lambda: view().update({"message": ""}))
        if not (unseen := [job for job in lab().jobs if job.number > view().get("job", 0)]):
            return
        job = unseen[0]
        if job.number <= st.session_state.get("waited for", 0):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                bar = st.empty()
                st.button("Cancel", on_click=job.cancel)
            while not job.ended.wait(0.1):
                bar.progress(job.share, shell.plain(f"{job.title}. {job.step}"))
    st.rerun()


@st.fragment(run_every=3)
def _stay_in_touch() -> None:
    """Keeps the lab from being erased, and notices work that an upload or another tab began."""
    latest = lab().jobs[-1].number if lab().jobs else 0
    if st.session_state.get("lab") != lab().key or latest > st.session_state.get("waited for", 0):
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
    # For any data but bytes, Streamlit imports pandas and pyarrow, which take 60 MB.
    _component()(
        data=json.dumps(data).encode(), key=f"upload-{kind}-{folder}", on_sent_change=lambda: None
    )


@cache
def _component() -> Any:
    return st.components.v2.component(
        "uploader", html=shell.html("uploader"), js=shell.asset("upload.js"), isolate_styles=False
    )
