"""Several methods, models and runs: ranked, with their paired differences."""

from typing import NamedTuple

import streamlit as st

from rosacea.app.lab import browsing, ranking, running
from rosacea.app.lab.state import LabRun
from rosacea.app.lab.views import cases, exports, session, shell, training
from rosacea.core.tables import to_csv
from rosacea.evaluation.scoring import Evaluation
from rosacea.evaluation.study import Subject
from rosacea.methods import catalogue


class Ranked(NamedTuple):
    evaluations: dict[int, Evaluation]
    """By run, best first."""
    yardstick: int


def choose(key: str) -> None:
    lab = session.lab()
    titles, models = training.methods(), training.finished_models(of_runs=False)
    many = {"selection_mode": "multi", "wrap": True}
    methods = session.remembered(
        st.pills, "Methods", "methods", [], options=[*titles], format_func=titles.get, **many
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = session.remembered(
            st.pills,
            "Finished models",
            "models",
            [],
            options=[*models],
            format_func=shell.plain,
            **many,
        )
        with st.container(width=200):
            session.uploader("Upload a model file", "model", ".onnx")
        if st.button("Compare", type="primary", disabled=not (methods or chosen)):
            trained = [catalogue.method(name, **training.settings_of(name)) for name in methods]
            subjects: dict[str, Subject] = {each.label: each for each in trained}
            running.compare(lab, key, subjects | {name: models[name] for name in chosen})


def table(key: str) -> Ranked | None:
    runs = session.lab().runs
    if not runs:
        return None
    titles = ranking.titles(runs, key)
    shell.show("title", "Ranking")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        lab_runs = _ticked(titles)
        unit, split = training.unit("unit of the ranking"), _split([*lab_runs.values()])
    if not lab_runs:
        return None

    if (figure := session.pressed("sort")) in ranking.FIGURES:
        session.settings()["figure"] = figure
    figure = session.settings().get("figure", "auc")
    found = {number: lab_run.evaluation(split, unit) for number, lab_run in lab_runs.items()}
    found = {number: found[number] for number in ranking.best_first(found, figure)}
    splits = {number: lab_run.split_for(split) for number, lab_run in lab_runs.items()}
    shell.show("ranking", found, titles, splits, ranking.FIGURES, figure)
    if len({*splits.values()}) > 1:
        shell.show("note", "These runs were scored on different splits. Go by the differences.")
    if len(found) == 1:
        return None

    with st.container(horizontal=True, vertical_alignment="center"):
        shell.show("title", "Paired differences")
        yardstick = _one_of("against", ranking.best_first(found, "auc"), "against run")
    differences = ranking.differences(lab_runs, found, yardstick)
    shell.show("differences", differences, titles, found[yardstick].units, yardstick)
    rows = ranking.rows(found, differences, yardstick, titles, splits)
    exports.download("Download these tables", "ranking.csv", lambda _: to_csv(rows), rows)
    return Ranked(found, yardstick)


def _ticked(titles: dict[int, str]) -> dict[int, LabRun]:
    """At first, and after a change of data, these are all of that data's runs."""
    own, view = session.runs_of_data(), session.view()
    if not {*own} & {*view.get("compared", [])}:
        view.pop("compared", None)
    numbers = session.remembered(
        st.multiselect,
        "Runs",
        "compared",
        own,
        options=[*reversed(titles)],
        format_func=titles.get,
        wrap=True,
    )
    return {number: session.lab().runs[number] for number in numbers}


def _split(lab_runs: list[LabRun]) -> str:
    split, splits = "val", ["val", "test"]
    if any("test" in lab_run.run.evaluations for lab_run in lab_runs):
        split = session.remembered(
            st.segmented_control, "Split", "split", split, options=splits, required=True
        )
    if closed := [lab_run for lab_run in lab_runs if lab_run.test_is_closed]:
        session.offer_test(*closed)
    return split


def _one_of(name: str, numbers: list[int], words: str) -> int:
    return session.remembered(
        st.selectbox,
        words.capitalize(),
        name,
        numbers[0],
        options=numbers,
        format_func=lambda number: f"{words} {number}",
        label_visibility="collapsed",
        width=190,
    )


def side_by_side(ranked: Ranked) -> None:
    runs, second = session.lab().runs, ranked.yardstick
    with st.container(horizontal=True, vertical_alignment="center"):
        shell.show("title", f"Beside run {second}")
        first = _one_of("beside", [n for n in ranked.evaluations if n != second], "run")
    names = f"Run {first}", f"Run {second}"
    both = ranked.evaluations[first], ranked.evaluations[second]
    for column, name, evaluation in zip(st.columns(2), names, both, strict=True):
        with column:
            shell.show("subtitle", name)
            shell.show("matrix", evaluation)
    if differing := ranking.between(runs[first], runs[second]):
        rows = [
            {"what differs": k, **dict(zip(names, v, strict=True))} for k, v in differing.items()
        ]
        shell.show("table", rows[:200])

    shared, changed = ranking.changed(*both)
    shell.show("subtitle", f"Changed outcomes: {len(changed):,} of {shared:,} {both[0].units}")
    classes = runs[first].run.data.classes
    items = [
        browsing.GalleryItem.of(case, classes[case.label], dict(zip(names, results, strict=True)))
        for case, *results in changed
    ]
    cases.gallery("changed", runs[first].data, first, items, about=(second, shared))
