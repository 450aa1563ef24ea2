"""A gallery of photos, and one case in full."""

import secrets
from collections.abc import Hashable, Sequence
from concurrent.futures import Future, wait
from itertools import accumulate, pairwise
from typing import NamedTuple

import streamlit as st

from rosacea.app.lab import pictures
from rosacea.app.lab.browsing import GalleryItem, Slideshow
from rosacea.app.lab.views import session, shell
from rosacea.core.errors import RosaceaError
from rosacea.core.results import Result
from rosacea.methods.fitted import with_face

PAGE = 24
SETS_A_PAGE, ENDS = 6, 6
"""Of a long set, the first and the last `ENDS` are shown."""


class Viewing(NamedTuple):
    slideshow: Slideshow
    pager: str
    """The key of its gallery's page number, which follows it."""
    page: str
    key: str
    """Tells its presses from those of earlier ones."""


def gallery(
    name: str,
    data: str,
    run: int | None,
    items: list[GalleryItem],
    sizes: Sequence[int] = (),
    about: Hashable = None,
) -> None:
    """`sizes` are those of sets that lie side by side. When `about` changes, it starts again."""
    listed, in_sets = Slideshow(data, run, items), max(sizes, default=1) > 1
    sets = [*pairwise(accumulate(sizes, initial=0))] if in_sets else []
    a_page, count = (SETS_A_PAGE, len(sets)) if in_sets else (PAGE, len(items))
    pager, pages = f"page of {name} {data} {run} {about}", -(-count // a_page)
    if (place := session.pressed(f"open {name}")) is not None and int(place) < len(items):
        open_case(Slideshow(data, run, list(items), int(place)), "" if in_sets else pager)

    slot = st.container()  # With st.empty, the old photos would vanish before the new are drawn.
    if st.session_state.get(pager, 1) > pages > 0:
        st.session_state[pager] = pages
    start = a_page * (st.pagination(pages, key=pager) - 1) if pages > 1 else 0
    if in_sets:
        rows = [
            sorted({*range(a, b)[:ENDS], *range(a, b)[-ENDS:]}) for a, b in sets[start:][:a_page]
        ]
    else:
        rows = [[*range(count)[start : start + a_page]]]
    places = [place for row in rows for place in row]
    lab = session.lab()
    found = {place: case for place in places if (case := listed.find(lab, items[place]))}
    drawing = {place: pictures.thumbnail(lab, case) for place, case in found.items()}
    now = {
        place: lab.sets[data].label_of(case, items[place].label) for place, case in found.items()
    }
    while True:
        late = wait(drawing.values(), 0.3).not_done
        tiles = {place: (_drawn(each), now[place]) for place, each in drawing.items()}
        slot = slot.html(shell.html("gallery", f"open {name}", items, rows, tiles, in_sets))
        if not late:
            break
    for item in [] if in_sets else items[start + PAGE : start + 2 * PAGE]:
        if case := listed.find(lab, item):
            pictures.thumbnail(lab, case)


def _drawn(thumbnail: Future[str]) -> str:
    return thumbnail.result() if thumbnail.done() and not thumbnail.exception() else ""


def open_case(slideshow: Slideshow, pager: str = "") -> None:
    page, key = st.session_state["page"], f"{secrets.token_hex(4)} keys.js"
    st.session_state["case"] = Viewing(slideshow, pager, page, key)


def viewer() -> None:
    """Show the case that is open on this page, if one is."""
    if viewing := st.session_state.get("case"):
        (_dialog if viewing.page == st.session_state["page"] else _close)()


def _catch_up(viewing: Viewing) -> bool:
    """Whether it is to stay open."""
    presses = st.session_state.get(viewing.key, {}).get("pressed") or []
    session.showing_errors(viewing.slideshow.catch_up, session.lab(), presses)
    return "escape" not in presses


def _close() -> None:
    if viewing := st.session_state.get("case"):
        _catch_up(viewing)
        st.session_state["case"] = None
        if viewing.pager:
            st.session_state[viewing.pager] = viewing.slideshow.place // PAGE + 1


@st.dialog("Case", width="large", on_dismiss=_close)
def _dialog() -> None:
    lab, view = session.lab(), session.view()  # An erased lab closes its case.
    viewing = st.session_state["case"]
    slideshow = viewing and _catch_up(viewing) and viewing.slideshow
    if not (slideshow and (case := slideshow.find(lab, item := slideshow.items[slideshow.place]))):
        _close()
        st.rerun()

    lab_data, lab_run = lab.sets[slideshow.data], lab.runs.get(slideshow.run or 0)
    now = lab_data.label_of(case, item.label)
    keys = shell.component("keys")
    keys(data=viewing.key.encode(), key=viewing.key, on_pressed_change=lambda: None)
    edited = case.name in lab_data.edits
    shell.show("keys", viewing.key, slideshow, slideshow.labels(lab), now, edited)
    if failure := view.get("failure"):
        shell.show("failure", failure)
    try:
        found = pictures.detail(lab, case, lab_run).result()
    except RosaceaError as error:
        shell.show("failure", f"{item.name}. {error.for_page}")
        return
    near = [pictures.thumbnail(lab, each) for each in found.neighbours]
    wait(near)
    person = lab_data.loaded.person_named(case) if lab_data.loaded else ""
    item = item._replace(results=item.results or ({"": found.result} if found.result else {}))
    shell.show(
        "case",
        item,
        now,
        {"person": person, **case.groups} if person else case.groups,
        found.picture,
        lab_run and lab_run.run.model.card,
        _marked(item.result, found.result),
        [*zip(found.neighbours, map(_drawn, near), strict=True)],
        bool(lab_run and not lab_run.may_show(case)),
    )
    for each in slideshow.items[slideshow.place + 1 : slideshow.place + 2]:
        if ahead := slideshow.find(lab, each):
            pictures.detail(lab, ahead, lab_run)


def _marked(shown: Result | None, own: Result | None) -> Result | None:
    """A fold's result, or a person's, is not the model's on this photo, and has only regions."""
    if not (shown and shown.contributions and own and own.face):
        return None
    same = abs((shown.score or 0) - (own.score or 0)) < 1e-4
    return own if same else with_face(shown, own.face)
