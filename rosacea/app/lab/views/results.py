"""The views of one run on one split."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from rosacea.app.lab import browsing, running
from rosacea.app.lab.state import LabRun
from rosacea.app.lab.views import cases, plots, session, shell
from rosacea.app.lab.views.session import ChosenRun
from rosacea.core.workspace import Workspace
from rosacea.evaluation import study
from rosacea.evaluation.audit import audit
from rosacea.evaluation.scoring import CALLED, PREDICTIVE, Evaluation
from rosacea.evaluation.targets import Target

MAIN = ("recall", "specificity", "auc")
MOST_GROUPS = 60
Cell = tuple[int, int]
"""A label and an outcome."""


def cautions(shown: ChosenRun) -> None:
    for note in shown.run.notes:
        if note in (study.AFTER_TEST, study.TUNED, study.UNRECORDED):
            shell.show("note", note)


def matrix(shown: ChosenRun) -> Cell | None:
    """The figures and the confusion matrix. Return the cell that is open."""
    view, evaluation, here = session.view(), shown.evaluation, (shown.number, shown.split)
    if value := session.pressed("cell"):
        label, outcome = map(int, value.split())
        asked = (*here, label, outcome)
        view["cell"] = None if view.get("cell") == asked else asked
    cell = chosen[2:] if (chosen := view.get("cell")) and chosen[:2] == here else None

    shell.show("figures", evaluation, MAIN)
    shell.show("matrix", evaluation, True, cell)
    shell.show(
        "figures", evaluation, [name for name in evaluation.metrics if name not in MAIN], True
    )
    shell.show("scored", evaluation)
    if evaluation.against_all:
        shell.show("subtitle", "With the other rashes among the controls")
        shell.show("figures", evaluation.against_all, ("specificity", "precision", "auc"), True)
    if shown.lab_run.data == running.DEMO:
        st.page_link(shell.page("data"), label="These faces are made up. Add your own photos →")
    return cell


def errors(shown: ChosenRun, cell: Cell | None) -> None:
    found = shown.evaluation
    pairs = found.cell(*cell) if cell else found.mistakes()
    title = (
        f"Labelled {found.classes[cell[0]]}, called {CALLED[cell[1]]}"
        if cell
        else "Wrong or undecided"
    )
    shell.show("title", f"{title}, worst first: {len(pairs):,}")
    items = browsing.items(shown.run.data, pairs)
    cases.gallery("errors", shown.lab_run.data, shown.number, items, about=(shown.split, cell))


def _tried(shown: ChosenRun) -> tuple[float | None, Evaluation]:
    """The threshold that is being tried, and the results under it or else the model's own."""
    if (at := session.settings().get(f"threshold {shown.number}")) is None:
        return None, shown.evaluation
    lab = session.lab()
    key, (known, found) = (shown.number, shown.split, at), lab.last.get("tried", (None, None))
    if known != key:
        found = shown.run.on(shown.split, lab.workspace()).at_threshold(at, lab.workspace())
        lab.last = lab.last | {"tried": (key, found)}
    return at, found


def thresholds(shown: ChosenRun) -> None:
    if not (curves := shown.evaluation.curves):
        st.write("Curves need usable photos of both classes in this split.")
        return
    name, own = f"threshold {shown.number}", shown.run.model.card.threshold
    if value := session.pressed("threshold"):
        session.settings()[name] = float(value)
    at, found = _tried(shown)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        session.remembered(
            st.number_input,
            "Flag a score above",
            name,
            own,
            value=None,
            step=float(f"{abs(curves.thresholds).max() / 50:.1g}"),
            format="%.4g",
            placeholder="the model's own rule",
            width=230,
        )
        if at is None:
            st.caption("Press a point of a curve to try its threshold.")
        else:
            keeping = session.lab(), shown.lab_run, Target("threshold", at)
            st.button(f"Keep {at:+.3g}", type="primary", on_click=running.again, args=keeping)
            st.button("Stop trying", on_click=session.settings().pop, args=(name, None))
    shell.show("figures", found, None, True)
    for column, (kind, title) in zip(st.columns(2), CURVES.items(), strict=True):
        with column:
            shell.show("subtitle", title)
            plots.show(plots.curve(curves, kind, (found.curves or curves).verdicts), title)
    st.caption(
        "The curves leave unusable photos out, while the figures above count them as misses. "
        "The curves also go by the score alone, and the verdicts lie off them where a face stays "
        "unclear. A kept threshold makes a new run, whose exports have it."
    )
    aiming, predicting = st.columns(2)
    with aiming:
        _aim(shown)
    with predicting:
        _predictive(found)


CURVES = {"roc": "ROC curve", "precision-recall": "Precision-recall curve"}


def _aim(shown: ChosenRun) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kinds = ["sensitivity", "specificity"]
        kind = session.remembered(
            st.selectbox, "Aim for", "aim", kinds[0], options=kinds, width=150
        )
        percent = session.remembered(
            st.number_input, "Per cent", "aim share", 95, min_value=1, max_value=99, width=100
        )
        if st.button("Choose the threshold", help="The aim is met on the val split."):
            running.again(session.lab(), shown.lab_run, Target(kind, percent / 100))


def _predictive(found: Evaluation) -> None:
    prevalence = session.remembered(
        st.slider,
        "Share of people with rosacea",
        "prevalence",
        5,
        min_value=1,
        max_value=99,
        format="%d%%",
        help=PREDICTIVE,
    )
    values = found.predictive_values(prevalence / 100).values()
    cleared, flagged = (each.percent() if each else "–" for each in values)
    st.write(
        f"Then **{flagged}** of those flagged have rosacea, and **{cleared}** of those cleared "
        "do not."
    )


def scores(shown: ChosenRun) -> None:
    at, found = _tried(shown)
    if (place := session.pressed("point")) is not None and int(place) < len(found.cases):
        listed = browsing.items(shown.run.data, found)
        chosen = listed[int(place)]
        listed = browsing.Search(order="lowest score").among(listed, {})
        cases.open_case(
            browsing.Slideshow(shown.lab_run.data, shown.number, listed, listed.index(chosen))
        )
    if not len(found.scored[0]):
        return
    left, right = st.columns(2)
    with left:
        shell.show("subtitle", "Scores", "Press a point to open its photo.")
        plots.show(plots.scores(found, shown.run.band if at is None else [at, at]), "Scores")
    if any(result.similarities for result in found.results):
        with right:
            title = "Similarity to the class means"
            shell.show("subtitle", title, "Above the dotted line, a photo is nearer to rosacea.")
            plots.show(plots.similarities(found), title)


def subgroups(shown: ChosenRun) -> None:
    at, found = _tried(shown)
    shell.show("subtitle", "Subgroups" if at is None else f"Subgroups, at the threshold {at:+.3g}")
    if not (names := shown.run.data.group_names):
        st.write("Add a table with more columns, such as sex or age, to see results by group.")
        return
    column = session.remembered(
        st.selectbox, "Column", "column", names[0], options=names, width=300
    )
    every = [("everyone", found), *found.by(column).items()]
    groups = every[: MOST_GROUPS + 1]
    panels = {name: [each.metrics[name] for _, each in groups] for name in MAIN[:2]}
    rows = [f"{name} ({sum(each.counts.values())})" for name, each in groups]
    left, right = st.columns(2)
    with left:
        plots.show(plots.forest(panels, rows), "Recall and specificity by subgroup")
    with right:
        shell.show("table", [{"group": name, **each.headline()} for name, each in groups])
    if len(groups) < len(every):
        st.caption(f"These are the first {MOST_GROUPS} of {len(every) - 1:,} groups.")


def audited(shown: ChosenRun) -> None:
    shell.show("subtitle", "Audit", "Does this model judge skin, or something that comes with it?")
    run, each_class = shown.run, session.lab().limits.audited_each_class
    if report := report_of(
        shown.lab_run,
        f"Auditing on {shown.split}",
        lambda w: audit(run.model, run.data, shown.split, w, each_class),
        "Run the audit",
    ):
        shell.show("note" if report.passed else "failure", report.verdict)
        for column, each in zip(st.columns(len(report.findings)), report.findings, strict=True):
            with column:
                shell.show("subtitle", f"{each.title}: {each.status}", each.sentence)
                if each.values:
                    panel = {each.measure: [*each.values.values()]}
                    plots.show(plots.forest(panel, [*each.values], each.limit), each.title)


def cross_validated(shown: ChosenRun) -> None:
    if not (run := shown.run).study.trains:
        return
    shell.show(
        "subtitle",
        "Cross-validation",
        "Five folds of the train and val photos, by person, under the method's own rule. "
        "Its mistakes are the training photos most likely to be mislabelled.",
    )
    in_folds = replace(run.study, split=None, folds=5, target=None)
    if folded := report_of(
        shown.lab_run,
        "Cross-validating",
        lambda w: study.run(in_folds, w).evaluation,
        "Cross-validate",
    ):
        shell.show("figures", folded, None, True)
        shell.show("scored", folded)
        items = browsing.items(run.data, folded.mistakes())
        shell.show("subtitle", f"Wrong or undecided, worst first: {len(items):,}")
        cases.gallery("folds", shown.lab_run.data, shown.number, items)


def report_of(
    lab_run: LabRun, title: str, make: Callable[[Workspace], Any], button: str = ""
) -> Any:
    """Something about a run that a job makes, once. Without a button, it is tried unasked."""
    if title in lab_run.reports:
        return lab_run.reports[title]
    lab = session.lab()
    unasked, begun = not button and title not in lab_run.tried, lab.is_waiting((title, lab_run))
    if unasked or (not begun and st.button(button or "Try again", type="primary")):
        lab_run.tried.add(title)
        running.add_report(lab, lab_run, title, make)
    return None
