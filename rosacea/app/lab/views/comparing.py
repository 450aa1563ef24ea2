"""Several methods, models and runs: ranked, with their paired differences."""

from typing import NamedTuple

import streamlit as st

from rosacea.app.lab import browsing, ranking, running
from rosacea.app.lab.views import cases, exports, session, shell, training
from rosacea.core.tables import to_csv
from rosacea.evaluation.compare import paired
from rosacea.evaluation.scoring import Evaluation, flat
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
    lab, view = session.lab(), session.view()
    titles = ranking.titles(lab.runs, key)
    if not titles:
        return None
    ticked = [number for number in view.get("compared", []) if number in titles]
    if not any(lab.runs[number].data == key for number in ticked):
        view.pop("compared", None)
    shell.show("title", "Ranking")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        numbers = session.remembered(
            st.multiselect,
            "Runs",
            "compared",
            session.runs_of_data(),
            options=[*reversed(titles)],
            format_func=titles.get,
            wrap=True,
        )
        unit = training.unit("unit of the ranking")
        items = [lab.runs[number] for number in numbers]
        split = "val"
        if any("test" in item.run.evaluations for item in items):
            split = session.remembered(
                st.segmented_control,
                "Split",
                "split",
                "val",
                options=["val", "test"],
                required=True,
            )
        closed = [i for i in items if [*i.run.evaluations] == ["val"] and i.run.data.split("test")]
        if closed:
            session.offer_test(*closed)
    if not numbers:
        return None

    if (figure := session.pressed("sort")) in ranking.FIGURES:
        session.settings()["figure"] = figure
    figure = session.settings().get("figure", "auc")
    found = {number: lab.runs[number].evaluation(split, unit) for number in numbers}
    found = {number: found[number] for number in ranking.best_first(found, figure)}
    splits = {number: lab.runs[number].split_for(split) for number in numbers}
    shell.show("ranking", found, titles, splits, ranking.FIGURES, figure)
    if len({*splits.values()}) > 1:
        shell.show("note", "These runs were scored on different splits. Go by the differences.")
    if len(found) == 1:
        return None

    with st.container(horizontal=True, vertical_alignment="center"):
        shell.show("title", "Paired differences")
        yardstick = _one_of("against", ranking.best_first(found, "auc"), "against run")
    rows, numbers_only = [], {}
    for number, each in found.items():
        if number != yardstick:
            pair = each, found[yardstick]
            both = lab.runs[number].once(pair, lambda pair=pair: paired(*pair))  # type: ignore[misc]
            rows.append(
                {"run": titles[number], f"{each.units} in both": both.size}
                | {
                    ranking.FIGURES[k.replace("sensitivity", "recall")]: v
                    for k, v in both.figures.items()
                }
            )
            numbers_only[number] = {
                f"{name}_difference{part}": difference and difference[place]
                for name, difference in both.figures.items()
                for place, part in enumerate(("", "_low", "_high", "_p"))
            }
    shell.show("table", rows)
    nothing = dict.fromkeys(next(iter(numbers_only.values())))
    saved = [
        {"run": titles[number], "split": splits[number], "counted": each.units}
        | {name: value for name, value in flat(each.to_dict()).items() if name != "unit"}
        | {"against_run": yardstick, **numbers_only.get(number, nothing)}
        for number, each in found.items()
    ]
    exports.download("Download these tables", "ranking.csv", lambda _: to_csv(saved), saved)
    st.caption(
        f"Each run's figure minus run {yardstick}'s, on what both scored, with 95% intervals. "
        "No p is adjusted for the number of comparisons."
    )
    return Ranked(found, yardstick)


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
        browsing.Item.of(case, classes[case.label], dict(zip(names, results, strict=True)))
        for case, *results in changed
    ]
    cases.gallery("changed", runs[first].data, first, items, about=(second, shared))
