"""Searching among all the photos of a data set."""

import operator
from collections.abc import Iterable
from typing import Any

import streamlit as st

from rosacea.app.lab import browsing, running
from rosacea.app.lab.sets import EXCLUDED, LabData
from rosacea.app.lab.state import LabRun
from rosacea.app.lab.views import cases, session, shell
from rosacea.app.lab.views.session import ChosenRun
from rosacea.evaluation import groups


def browse(key: str, lab_data: LabData, shown: ChosenRun | None) -> None:
    lab_run = shown.lab_run if shown else None
    if lab_run and (asked := f"scoring {[*lab_run.run.evaluations]}") not in lab_run.tried:
        lab_run.tried.add(asked)
        running.score_the_rest(session.lab(), lab_run)
    listed = _every_photo(lab_data, lab_run)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="filters"):
        search, group_of = _search(key, lab_data, listed, bool(lab_run))
    found = search.among(listed, group_of)

    with st.container(horizontal=True, vertical_alignment="center"):
        closed = bool(lab_run and lab_run.test_is_closed)
        shell.show(
            "found", len(found), len(listed), bool(lab_run and lab_run.run.study.trains), closed
        )
        if search != browsing.Search(order=search.order):
            st.button("Clear the filters", type="tertiary", on_click=_clear, args=(key,))
    cases.gallery("photos", key, shown.number if shown else None, found, about=search)


def _every_photo(lab_data: LabData, lab_run: LabRun | None) -> list[browsing.GalleryItem]:
    """Listed again only after a change. Each of these is replaced, and never changed in place."""
    lab = session.lab()
    now = (
        lab_data.loaded,
        lab_data.edits,
        lab_data.unusable,
        lab_run and lab_run.run,
        lab_run and lab_run.unscored,
    )
    then, listed = lab.last.get("listed", ((None,) * len(now), []))
    if not all(map(operator.is_, now, then, strict=True)):
        listed = browsing.every_photo(lab_data, lab_run)
        lab.last = lab.last | {"listed": (now, listed)}
    return listed


def _clear(key: str) -> None:
    for name in [name for name in session.settings() if name.startswith(f"find {key} ")]:
        del session.settings()[name]


def _search(
    key: str, lab_data: LabData, listed: list[browsing.GalleryItem], scored: bool
) -> tuple[browsing.Search, dict[str, str]]:
    def one_of(label: str, options: Iterable[str]) -> Any:
        choices = [None, *options]
        return session.remembered(
            st.selectbox,
            label,
            f"find {key} {label}",
            None,
            options=choices,
            format_func=lambda each: "any" if each is None else each,
            placeholder="any",
            disabled=len(choices) == 1,
        )

    # To read a delay such as "100ms", Streamlit would import pandas, which takes 90 MB.
    text = session.remembered(st.text_input, "Name", f"find {key} name", "", live=True)
    split = one_of(
        "Split", [s for s in ("train", "val", "test") if any(i.split == s for i in listed)]
    )
    label = one_of("Label", [*lab_data.data.classes, EXCLUDED])
    outcome = one_of("Outcome", browsing.OUTCOMES if scored else ())
    reasons = {result.reason for each in listed for result in each.results.values()}
    reason = one_of("Reason", [each.words for each in sorted(reasons) if each])
    column = one_of("Column", lab_data.data.group_names) if lab_data.data.group_names else None
    group_of = browsing.group_of_each(lab_data.data, column) if column else {}
    group = one_of("Group", sorted({*group_of.values()}, key=groups.in_order)) if column else None
    orders = browsing.ORDERS if scored else browsing.ORDERS[:1]
    order = session.remembered(st.selectbox, "Sort by", "order", orders[0], options=orders)
    return browsing.Search(text.strip(), split, label, outcome, reason, group, order), group_of
