"""Choosing and reading the data, the answers about it, its health, and the edits to it."""

from collections import Counter
from pathlib import Path

import streamlit as st

from rosacea.app.lab import browsing, running
from rosacea.app.lab.running import DEMO
from rosacea.app.lab.sets import Fault, LabData, file_for
from rosacea.app.lab.views import cases, session, shell
from rosacea.app.launch import Launch
from rosacea.core.paths import cache_folder
from rosacea.core.results import CLASSES, Reason, Result
from rosacea.core.workspace import Workspace
from rosacea.datasets import download, sources
from rosacea.datasets.names import Question
from rosacea.datasets.sources import File

PAPER = "The paper's data"
MOST_ROWS = 200


def choose() -> bool:
    """Choosing a set reads it, once. True if one has just been chosen that needs looking at."""
    lab, view = session.lab(), session.view()
    offered = list(dict.fromkeys([DEMO, *_folders(), *[PAPER] * (not lab.hosted), *lab.sets]))
    view["data"] = key = session.remembered(
        st.selectbox, "Data", "data", DEMO, options=offered, label_visibility="collapsed"
    )
    fresh, view["opened"] = view.get("opened") != key and key not in lab.sets, key
    if fresh and (key != PAPER or download.is_complete(cache_folder() / "paper")):
        _read(key)
    return fresh and key != DEMO


def _folders() -> dict[str, Path]:
    paths = [] if session.lab().hosted else map(Path, Launch.current().data)
    return {f"Folder {number}: {path.name}": path for number, path in enumerate(paths, 1)}


def _read(key: str) -> None:
    lab = session.lab()
    if key == DEMO:
        running.read_demo(lab)
    elif key == PAPER:
        running.read_files(lab, key, "the paper's data", _paper, cache_folder() / "paper")
    elif path := _folders().get(key):
        running.read_files(
            lab, key, path.name, lambda _: sources.of_path(path, lab.limits.files), path
        )


def _paper(workspace: Workspace) -> dict[str, File]:
    download.fetch(cache_folder() / "paper", workspace.progress)
    return sources.of_path(cache_folder() / "paper", sources.FileLimits())


def reading(key: str, lab_data: LabData | None) -> None:
    if key == PAPER:
        shell.show("small", download.CREDIT)
    if not lab_data and not session.lab().waiting:
        label = "Download it" if key == PAPER else "Read it"
        st.button(label, type="primary", on_click=_read, args=(key,))


def counts(lab_data: LabData) -> None:
    data = lab_data.edited()
    shell.show("title", f"{shell.counted(len(data.cases), 'photo')} in {data.title}")
    shell.show(
        "table", [{"split": s, **n, "all": sum(n.values())} for s, n in data.counts().items()]
    )
    shell.show("origin", data, len(lab_data.data.cases) - len(data.cases))
    for label, name in enumerate(CLASSES):
        if all(case.label != label for case in data.cases):
            shell.show(
                "failure", f"It has no {name} photos. Training from nothing needs both classes."
            )
    with st.container(horizontal=True):
        if st.button("Train on it", type="primary"):
            st.switch_page(shell.page("train"))
        if (key := session.chosen_data()[0]) in _folders():
            st.button("Read the folder again", on_click=_read, args=(key,))


def bring() -> None:
    limits = session.lab().limits
    shell.show("title", "Add your own")
    session.uploader("Choose a ZIP file", "data", ".zip")
    session.uploader("Choose a folder", "data", folder=True)
    shell.show(
        "small",
        "Folders named normal and rosacea, with or without train, val and test, or a table of "
        f"labels. At most {limits.files.files:,} files and "
        f"{limits.upload_bytes / 2**20:,.0f} MB. They stay in memory, for you alone.",
    )


def questions(key: str, lab_data: LabData) -> None:
    shell.show("title", "Your answers" if lab_data.loaded else "Questions about this data")
    with st.form(f"questions {key} {lab_data.answers}"):
        answers = {
            question: _answer(question, given) for question, given in lab_data.answers.items()
        }
        label = "Change the answers" if lab_data.loaded else "Use these answers"
        if st.form_submit_button(label, type="secondary" if lab_data.loaded else "primary"):
            running.answer(session.lab(), key, answers)


def _answer(question: Question, given: str | None) -> str | None:
    text, options = shell.plain(question.text), question.answers
    if len(options) == 1:
        return options[0] if st.checkbox(text, given is not None) else None
    own = question.name if question.choice == "classes" else None
    words = {"": "None does", own: "a class of its own"}
    return st.radio(
        text,
        options,
        None if given is None else options.index(given),
        lambda each: shell.plain(words.get(each) or each),
        horizontal=True,
    )


def health(key: str, lab_data: LabData) -> None:
    faults = lab_data.faults()
    shell.show("title", "Health")
    if lab_data.unusable is None and not session.lab().waiting:
        again = session.lab(), key
        st.button("Look for unusable photos", on_click=running.look_for_unusable, args=again)
    if not faults:
        rest = "" if lab_data.unusable is None else ", and every photo is usable"
        st.write(f"No copies or leaks were found{rest}.")
    for fault in faults:
        _fault(key, lab_data, fault)
    if left_out := lab_data.data.left_out:
        plain = {str(reason): reason.words for reason in Reason}
        rows = [{"file": name, "reason": plain.get(why, why)} for name, why in left_out.items()]
        with st.expander(f"Files left out: {len(rows):,}", len(rows) <= 5):
            shell.show("table", rows[:MOST_ROWS])
            if len(rows) > MOST_ROWS:
                st.caption(f"These are the first {MOST_ROWS}. `rosacea health` lists all.")


def _fault(key: str, lab_data: LabData, fault: Fault) -> None:
    unusable, data = lab_data.unusable or {}, lab_data.edited()
    pairs = [
        (case, Result.unusable(unusable[case.name]) if case.name in unusable else None)
        for group in fault.groups
        for case in group
    ]
    with st.container(border=True, key=f"fault {fault.title}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            shell.show("subtitle", f"{fault.title}: {len(fault.groups):,}", fault.advice)
            st.button(
                f"Exclude {shell.counted(len(fault.surplus), 'photo')}",
                key=f"exclude {fault.title}",
                on_click=session.showing_errors,
                args=(_exclude, key, {case.name: case.digest for case in fault.surplus}),
            )
        sizes = [len(group) for group in fault.groups]
        notes = _why_surplus(fault) if max(sizes) > 1 else {}
        items = [
            each._replace(note=notes.get(each.name, "")) for each in browsing.items(data, pairs)
        ]
        cases.gallery(fault.title, key, None, items, sizes)


def _why_surplus(fault: Fault) -> dict[str, str]:
    copies = Counter(case.picture or case.digest for group in fault.groups for case in group)
    alone = {picture for picture, count in copies.items() if count == 1}
    return {
        case.name: f"{'same person' if (case.picture or case.digest) in alone else 'a copy'}: to go"
        for case in fault.surplus
    }


def _exclude(key: str, photos: dict[str, str]) -> None:
    session.lab().sets[key].edit(photos, None)
    session.view().update({"message": f"Excluded {shell.counted(len(photos), 'photo')}."})
    session.view()["undoes"] = key, len(session.lab().sets[key].undo_stack)


def edits(key: str, lab_data: LabData) -> None:
    if not (lab_data.edits or lab_data.undo_stack):
        return
    valid_edits = {edit.name for edit in lab_data.valid_edits()}
    with st.container(horizontal=True, vertical_alignment="center"):
        shell.show("title", f"Your edits: {len(lab_data.edits):,}")
        for label, act, values, can in (
            ("Undo the last change", lab_data.undo, (), lab_data.undo_stack),
            ("Undo all", lab_data.change, (dict.fromkeys(lab_data.edits),), lab_data.edits),
        ):
            st.button(label, on_click=session.showing_errors, args=(act, *values), disabled=not can)
    kept = f" They are kept in {file_for(lab_data.folder)}." if lab_data.folder else ""
    shell.show("small", f"They apply to the next run. No photo is touched.{kept}")
    if gone := [name for name in lab_data.edits if name not in valid_edits]:
        shell.show(
            "note",
            f"Not applied, as the file has changed, gone or been skipped: {', '.join(gone[:20])}",
        )
    edited = [(case, None) for case in lab_data.data.cases if case.name in valid_edits]
    cases.gallery("edits", key, None, browsing.items(lab_data.data, edited))
