"""A gallery of cases, and one case in full."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress

import streamlit as st

from rosacea.app import checking
from rosacea.app.hosting.memory import MB, Busy
from rosacea.app.lab.state import LabRun
from rosacea.app.lab.views import session, shell
from rosacea.core.results import Result
from rosacea.datasets.dataset import Case
from rosacea.evaluation.study import Run
from rosacea.methods.fitted import with_face
from rosacea.photos import encoding, opening, resizing

PAGE, SIDE = 12, 200
Shown = tuple[Case, Mapping[str, Result]]
"""A case with its results by caption. The first is the one that opens."""


def gallery(title: str, number: int, shown: Sequence[Shown]) -> None:
    """`number` is the run that the cases belong to."""
    shell.show("title", f"{title}: {len(shown)}")
    pages = -(-len(shown) // PAGE)
    page = st.number_input(f"Page, of {pages}", 1, pages, width=160) if pages > 1 else 1
    shown = shown[(page - 1) * PAGE : page * PAGE]
    item = session.lab().runs[number]
    with st.container(horizontal=True):
        for (case, results), image in zip(shown, _thumbnails([c for c, _ in shown]), strict=True):
            with st.container(width=150, gap="xsmall"):
                _card(item, case, results, image)
                if st.button("Open case", key=f"open {case.name}", width="stretch"):
                    _case(number, case.name, dict(results))


def _card(item: LabRun, case: Case, results: Mapping[str, Result], image: str) -> None:
    edited = session.lab().sets[item.data].edits.get(case.name)
    shell.show(
        "case", case, item.run.data.classes[case.label], results, image, edited and str(edited)
    )


def _thumbnails(cases: Sequence[Case]) -> list[str]:
    lab = session.lab()

    def draw(case: Case) -> str:
        need = opening.memory_to_decode(case.photo)  # type: ignore[arg-type]
        with lab.reserved(need) if need > 10 * MB else nullcontext():
            return encoding.data_uri(resizing.thumbnail(case.photo, SIDE))

    try:
        return lab.workspace().map_cached("Drawing", draw, cases, "thumbnails")
    except Busy as error:
        shell.show("notice", error.for_page)
        return [""] * len(cases)


@st.dialog("Case", width="medium")
def _case(number: int, name: str, results: dict[str, Result]) -> None:
    """Streamlit keeps a dialog's arguments after the tab closes, so they hold no photo."""
    lab = session.lab()
    if not (item := lab.runs.get(number)):
        st.rerun()
    run, result = item.run, next(iter(results.values()))
    case = next(case for case in run.data.cases if case.name == name)
    with st.container(width=SIDE):
        _card(item, case, results, _thumbnails([case])[0])

    with st.container(horizontal=True):
        labels = {f"Relabel as {shell.plain(each)}": each for each in run.data.classes}
        del labels[f"Relabel as {shell.plain(run.data.classes[case.label])}"]
        for text, label in {**labels, "Exclude": None}.items():
            if st.button(text):
                lab.sets[item.data].edit(case, label)
                session.view()["data"] = item.data
                st.rerun()
    st.caption("An edit applies when you retrain. No file is touched.")

    if result.contributions and (marked := _marked(run, case, result)):
        shell.show("regions", run.model.card, marked)
    workspace = run.study.cropping(lab.workspace())
    others = [c for c in run.model.nearest(case, workspace, 12) if c.person != case.person][:4]
    if others:
        shell.show("title", "Nearest training faces of other people")
        captions = [f"{run.model.card.classes[each.label]}: {each.name}" for each in others]
        shell.show("pictures", dict(zip(captions, _thumbnails(others), strict=True)))


def _marked(run: Run, case: Case, result: Result) -> Result | None:
    """A fold's result, or a person's, is not the model's on this photo, and has only regions."""
    with suppress(Busy, opening.PhotoError):
        own = checking.submit(run.model, opening.read(case.photo)).result().result  # type: ignore[arg-type]
        if own.face and (run.study.folds or run.study.unit == "person"):
            return with_face(result, own.face)
        return own if own.face else None
    return None
