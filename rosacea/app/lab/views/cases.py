"""A gallery of photos, and one case in full."""

from collections.abc import Hashable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from itertools import accumulate, pairwise

import streamlit as st

from rosacea.app.lab import pictures
from rosacea.app.lab.browsing import Item
from rosacea.app.lab.sets import EXCLUDED, LabData
from rosacea.app.lab.state import LabRun
from rosacea.app.lab.views import session, shell
from rosacea.core.errors import RosaceaError
from rosacea.core.results import Result
from rosacea.datasets.dataset import Case
from rosacea.methods.fitted import with_face

PAGE = 24
SETS_A_PAGE, ENDS = 6, 6
"""Of a long set, the first and the last `ENDS` are shown."""


@dataclass
class Opened:
    """A list that is being gone through. Streamlit keeps it after its tab closes: no photos."""

    data: str
    run: int | None
    items: list[Item]
    place: int = 0
    pager: str = ""
    """The key of the gallery's page number, which follows it."""
    page: str = ""

    def find(self, photo: Item | Case) -> Case | None:
        """A run keeps its photos even after they have left the set."""
        sets = filter(None, (self.of_run.run.data if self.of_run else None, self.own.loaded))
        named = (data.by_name.get(photo.name) for data in sets)
        return next((case for case in named if case and case.digest == photo.digest), None)

    def cases(self, items: Sequence[Item]) -> list[Case]:
        return [case for case in map(self.find, items) if case]

    @property
    def own(self) -> LabData:
        return session.lab().sets[self.data]

    @property
    def of_run(self) -> LabRun | None:
        return session.lab().runs[self.run] if self.run else None


def gallery(
    name: str,
    data: str,
    run: int | None,
    items: list[Item],
    sizes: Sequence[int] = (),
    about: Hashable = None,
) -> None:
    """`sizes` are those of sets that lie side by side. When `about` changes, it starts again."""
    listed, in_sets = Opened(data, run, items), max(sizes, default=1) > 1
    sets = [*pairwise(accumulate(sizes, initial=0))] if in_sets else []
    a_page, count = (SETS_A_PAGE, len(sets)) if in_sets else (PAGE, len(items))
    pager, pages = f"page of {name} {data} {run} {about}", -(-count // a_page)
    if (place := session.pressed(f"open {name}")) is not None and int(place) < len(items):
        open_case(Opened(data, run, list(items), int(place), "" if in_sets else pager))

    slot = st.empty()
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
    lab, found = session.lab(), listed.cases([items[place] for place in places])
    drawing = [pictures.thumbnail(lab, case) for case in found]
    now = [listed.own.label_of(case, items[p].label) for p, case in zip(places, found, strict=True)]
    while True:
        late = wait(drawing, 0.3).not_done
        tiles = dict(zip(places, zip(map(_drawn, drawing), now, strict=True), strict=True))
        slot.html(shell.html("gallery", f"open {name}", items, rows, tiles, in_sets))
        if not late:
            break
    for case in listed.cases([] if in_sets else items[start + PAGE : start + 2 * PAGE]):
        pictures.thumbnail(lab, case)


def _drawn(thumbnail: Future[str]) -> str:
    return thumbnail.result() if thumbnail.done() and not thumbnail.exception() else ""


def open_case(opened: Opened) -> None:
    st.session_state["case"] = opened


def viewer(page: str) -> None:
    """Show the case that is open on this page, if one is."""
    if opened := st.session_state.get("case"):
        opened.page = opened.page or page
        if opened.page == page:
            _dialog()
        else:
            _close()


def _close() -> None:
    opened, st.session_state["case"] = st.session_state.get("case"), None
    if opened and opened.pager:
        st.session_state[opened.pager] = opened.place // PAGE + 1


@st.dialog("Case", width="large", on_dismiss=_close)
def _dialog() -> None:
    lab = session.lab()
    session.view()  # An erased lab closes its case.
    opened: Opened | None = st.session_state["case"]
    there = opened and opened.data in lab.sets and opened.run in (None, *lab.runs)
    if not (opened and there and opened.find(opened.items[opened.place])):
        st.session_state["case"] = None
        st.rerun()
    if (which := session.pressed("neighbour")) is not None:
        _open_neighbour(opened, int(which))

    item, ahead = opened.items[opened.place], opened.items[opened.place + 1 : opened.place + 2]
    [case] = opened.cases([item])
    now = opened.own.label_of(case, item.label)
    _buttons(opened, case, now)
    if failure := session.view().get("failure"):
        shell.show("failure", failure)
    try:
        found = pictures.detail(lab, case, opened.of_run).result()
    except RosaceaError as error:
        shell.show("failure", f"{item.name}. {error.for_page}")
        return
    near = [pictures.thumbnail(lab, each) for each in found.neighbours]
    for each in opened.cases(ahead):
        pictures.detail(lab, each, opened.of_run)
    wait(near)

    of_run = opened.of_run
    card = of_run and of_run.run.model.card
    item = item._replace(results=item.results or ({"": found.result} if found.result else {}))
    shell.show(
        "case",
        item,
        now,
        case.groups,
        found.picture,
        card,
        _marked(item.result, found.result),
        [*zip(found.neighbours, map(_drawn, near), strict=True)],
        bool(of_run and not of_run.may_show(case)),
    )


def _buttons(opened: Opened, case: Case, now: str) -> None:
    def move(step: int) -> None:
        opened.place = min(max(opened.place + step, 0), len(opened.items) - 1)

    own, name = opened.own, case.name
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="case-keys"):
        for label, step, key in (("Previous", -1, "Left"), ("Next", 1, "Right")):
            ended = not 0 <= opened.place + step < len(opened.items)
            st.button(label, on_click=move, args=(step,), shortcut=key, disabled=ended)
        shell.show("place", opened.place + 1, len(opened.items))
        labels = [*own.loaded.classes, EXCLUDED] if own.loaded else []
        for number, label in enumerate(labels, 1):
            # Each has its photo in its key, so that a late press cannot reach the next one.
            st.button(
                "Exclude" if label == EXCLUDED else shell.plain(label),
                key=f"label {label} {name}",
                type="primary" if label == now else "secondary",
                shortcut="X" if label == EXCLUDED else str(number) if number < 10 else None,
                on_click=session.saying_why,
                args=(own.edit, {name: case.digest}, None if label == EXCLUDED else label),
            )
        st.button(
            "Undo",
            key=f"undo {name}",
            shortcut="U",
            disabled=name not in own.edits,
            on_click=session.saying_why,
            args=(own.change, {name: None}),
        )


def _open_neighbour(opened: Opened, which: int) -> None:
    """It joins the list after this case, so that Previous leads back."""
    [case], item = opened.cases([opened.items[opened.place]]), opened.of_run
    for each in pictures.detail(session.lab(), case, item).result().neighbours[which : which + 1]:
        if item and (own := opened.find(each)):  # A finished model's are of another set.
            opened.place += 1
            opened.items.insert(opened.place, Item.of(own, item.run.data.classes[own.label], {}))


def _marked(shown: Result | None, own: Result | None) -> Result | None:
    """A fold's result, or a person's, is not the model's on this photo, and has only regions."""
    if not (shown and shown.contributions and own and own.face):
        return None
    same = abs((shown.score or 0) - (own.score or 0)) < 1e-4
    return own if same else with_face(shown, own.face)
