"""The pages in the order of a study, and what stands above and below each."""

from contextlib import suppress

import streamlit as st

from rosacea.app.lab import ranking, running
from rosacea.app.lab.views import cases, data, exports, session, shell
from rosacea.app.lab.views.session import ChosenRun

PAGES = {
    "self_check": "Self-check",
    "data": "Data",
    "train": "Train",
    "results": "Results",
    "photos": "Photos",
    "compare": "Compare",
    "export": "Export",
}
ADDRESSES = {"results": "researcher"}


def run() -> None:
    pages = [
        st.Page(shell.page(name), title=title, url_path=ADDRESSES.get(name), default=not place)
        for place, (name, title) in enumerate(PAGES.items())
    ]
    page = st.navigation(pages, position="hidden")
    shell.start(page.title)
    with st.container(horizontal=True, gap="xxsmall", key="menu"):
        for each in pages:
            with st.container(width="content", key="current" if each is page else None):
                st.page_link(each)
    if page is pages[0]:
        page.run()
    elif session.connect():
        st.session_state["page"] = page.title
        session.catch_up()
        session.follow_jobs()
        shell.show("page_title", page.title)
        _choices(page.title)
        with suppress(session.NothingToShow):
            page.run()
        exports.deliver()
        cases.viewer()
        session.notice_new_jobs()


def _choices(title: str) -> None:
    """The data set and the run that every page is about."""
    with st.container(horizontal=True, vertical_alignment="center", key="choices"):
        if data.choose() and title != PAGES["data"]:
            st.switch_page(shell.page("data"))
        if title in (PAGES["data"], PAGES["compare"]) or not (shown := session.chosen_run()):
            return
        titles = ranking.titles(session.lab().runs, shown.lab_run.data)
        session.remembered(
            st.selectbox,
            "Run",
            "run",
            shown.number,
            options=session.runs_of_data(),
            format_func=titles.get,
            label_visibility="collapsed",
        )
        if title in (PAGES["results"], PAGES["export"]):
            _splits(shown)
        if title in (PAGES["results"], PAGES["photos"]):
            _again(shown)


def _splits(shown: ChosenRun) -> None:
    splits = list(shown.run.evaluations)
    session.remembered(
        st.segmented_control,
        "Split",
        "split",
        splits[0],
        options=splits,
        required=True,
        label_visibility="collapsed",
    )
    if shown.lab_run.test_is_closed:
        session.offer_test(shown.lab_run)


def _again(shown: ChosenRun) -> None:
    lab_data, study = session.lab().sets[shown.lab_run.data], shown.run.study
    if lab_data.loaded:
        changed = lab_data.loaded is not study.data or lab_data.valid_edits() != study.edits
        st.button(
            ("Retrain" if study.trains else "Validate again") + " with your changes" * changed,
            type="primary" if changed else "secondary",
            on_click=running.again,
            args=(session.lab(), shown.lab_run),
        )
