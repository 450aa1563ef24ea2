"""The views of one run. Each takes the run's number, the run, and the split being looked at."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from rosacea.app.lab import differences, running
from rosacea.app.lab.state import LabRun
from rosacea.app.lab.views import cases, exports, session, shell
from rosacea.app.lab.views.session import uploader
from rosacea.core.results import Outcome
from rosacea.core.workspace import Workspace
from rosacea.evaluation import study
from rosacea.evaluation.audit import audit
from rosacea.evaluation.compare import paired
from rosacea.evaluation.health import health
from rosacea.evaluation.scoring import CALLED, PREDICTIVE, Evaluation
from rosacea.evaluation.targets import Target
from rosacea.modelfile.model import FRAMING
from rosacea.photos import encoding, resizing


def run_and_split() -> tuple[int, LabRun, str] | None:
    lab = session.lab()
    if not (items := lab.runs):
        return None
    titles = differences.titles(items)
    with st.container(horizontal=True, vertical_alignment="bottom", key="choosing"):
        number = session.remembered(
            st.selectbox,
            "Run",
            "run",
            max(titles),
            options=sorted(titles, reverse=True),
            format_func=titles.get,
        )
        item = items[number]
        splits = list(item.run.evaluations)
        split = session.remembered(
            st.radio,
            "Split",
            "split",
            splits[0],
            options=splits,
            horizontal=True,
            label_visibility="collapsed",
        )
        if splits == ["val"] and item.run.data.split("test"):
            with st.popover("Open test"):
                st.write(
                    "Look at the test split once, when your choices are made. "
                    "Every later run on these photos will say that it came after."
                )
                st.button("Open the test split", on_click=running.open_test, args=(lab, item))
    for note in item.run.notes:
        if note in (study.AFTER_TEST, study.TUNED, study.UNRECORDED):
            shell.show("note", note)
    return number, item, split


PALE, DEEP = np.array([243, 247, 251]), np.array([8, 66, 130])


def colours(share: float) -> str:
    """A cell's CSS, shaded by its share of its row. Either ink has a contrast of 4.5 or more."""
    red, green, blue = (PALE + share * (DEEP - PALE)).round()
    return f"background: rgb({red} {green} {blue}); color: {'#fff' if share > 0.705 else '#000'}"


def heat_map(evaluation: Evaluation) -> tuple[int, Outcome] | None:
    """Return the cell that is open."""
    chosen = session.view().get("cell")
    chosen = chosen if chosen and chosen[0] < len(evaluation.classes) else None
    rules = (
        f".st-key-matrix .st-key-cell-{row}-{column} button {{ {colours(share)} }}"
        for (row, column), share in np.ndenumerate(evaluation.shares)
    )
    st.html(f"<style>{''.join(rules)}</style>")
    with st.container(key="matrix"):
        for heading in ("called →", *CALLED):
            shell.show("heading", heading)
        for label, name in enumerate(evaluation.classes):
            shell.show("heading", f"labelled {name}")
            for outcome in Outcome:
                cell = (label, outcome)
                # The part in italics is for screen readers only.
                st.button(
                    f"*Labelled {shell.plain(name)}, called {CALLED[outcome]}:* "
                    f"**{evaluation.matrix[cell]}** {evaluation.shares[cell]:.0%}",
                    key=f"cell-{label}-{outcome.value}",
                    type="primary" if cell == chosen else "secondary",
                    on_click=session.view().update,
                    kwargs={"cell": None if cell == chosen else cell},
                    width="stretch",
                )
    return chosen


def compared(number: int, item: LabRun, split: str) -> None:
    items = session.lab().runs
    titles = differences.titles(items)
    if not (others := sorted(set(titles) - {number}, reverse=True)):
        st.write("Make a second run to compare this one with.")
        return
    chosen = session.remembered(
        st.selectbox, "Compare with", "other_run", others[0], options=others, format_func=titles.get
    )
    other = items[chosen]
    other_split = split if split in other.run.evaluations else next(iter(other.run.evaluations))
    names = f"Run {number}", f"Run {chosen}"
    both = item.run.evaluations[split], other.run.evaluations[other_split]

    shell.show("title", "What differs")
    if differing := differences.between(item, other):
        shell.show(
            "table",
            [{"": k, **dict(zip(names, pair, strict=True))} for k, pair in differing.items()],
        )
    else:
        st.write("Nothing.")
    for column, name, part, evaluation in zip(
        st.columns(2), names, (split, other_split), both, strict=True
    ):
        with column:
            shell.show("title", f"{name}, on {part}")
            shell.show("figures", evaluation, ("recall", "specificity", "auc"))
            shell.show("heat_map", evaluation, CALLED, colours)

    if (found := paired(*both)).size:
        shell.show(
            "title", f"{names[0]} less {names[1].lower()}, on the {found.size} that both scored"
        )
        shell.show(
            "table",
            [{"figure": k, "difference (95% interval)": d} for k, d in found.figures.items()],
        )
    shared, changed = differences.changed(*both)
    shown = [(case, dict(zip(names, results, strict=True))) for case, *results in changed]
    cases.gallery(f"Changed outcomes, of {shared} photos that both scored", number, shown)


def thresholds(number: int, item: LabRun, split: str) -> None:
    from rosacea.evaluation import charts

    evaluation = item.run.evaluations[split]
    labels, scores = evaluation.scored
    if len(set(labels)) < 2:
        st.write("Curves need usable photos of both classes in this split.")
        return
    reach = float(f"{1.1 * np.abs(scores).max() or 1:.2g}")
    plain = session.remembered(
        st.toggle, "Try one threshold, with no unclear band", f"plain {number}", False
    )
    left, right = st.columns(2)
    at = session.remembered(
        left.slider,
        "Flag a score above",
        f"threshold {number} {split}",
        float(np.clip(item.run.model.card.threshold or 0, -reach, reach)),
        min_value=-reach,
        max_value=reach,
        step=reach / 200,
        format="%.3g",
        disabled=not plain,
    )
    prevalence = session.remembered(
        right.slider,
        "Share of people with rosacea",
        "prevalence",
        5,
        min_value=1,
        max_value=99,
        format="%d%%",
    )
    workspace = session.lab().workspace()
    chosen = item.run.on(split, workspace).trying(at, workspace) if plain else evaluation
    shell.show("figures", chosen)
    cleared, flagged = (
        e.percent() if e else "–" for e in chosen.predictive_values(prevalence / 100).values()
    )
    st.write(
        f"At this prevalence, **{flagged}** of those flagged have rosacea, "
        f"and **{cleared}** of those cleared do not."
    )
    st.caption(PREDICTIVE)
    shell.show("charts", charts.curves(chosen).values())
    _keep(item, at if plain else None)


def _keep(item: LabRun, tried: float | None) -> None:
    shell.show("title", "Keep a threshold")
    st.caption("It is saved in a new run's model and exports. An aim is met on the val split.")
    if tried is not None and st.button(f"Keep {tried:+.3g}"):
        running.with_target(session.lab(), item, Target("threshold", tried))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kinds = ["sensitivity", "specificity"]
        kind = session.remembered(
            st.selectbox, "Aim for", "aim", kinds[0], options=kinds, width=180
        )
        percent = session.remembered(
            st.number_input, "Per cent", "aim share", 95, min_value=1, max_value=99, width=140
        )
        if st.button("Choose the threshold"):
            running.with_target(session.lab(), item, Target(kind, percent / 100))


MOST_ROWS = 200


def errors(number: int, item: LabRun, split: str) -> None:
    evaluation = item.run.evaluations[split]
    shell.show("figures", evaluation, ("recall", "specificity", "auc"))
    cell = heat_map(evaluation)
    st.caption("Press a cell to see its cases, and again to close it.")
    with st.container(key="more-figures"):
        shell.show(
            "figures",
            evaluation,
            ("accuracy", "precision", "f1", "false_alarm_rate", "false_clear_rate"),
        )
    shell.show("counted", evaluation)
    if evaluation.against_all:
        shell.show("title", "With the other rashes among the controls")
        shell.show("figures", evaluation.against_all, ("specificity", "precision", "auc"))
    title = (
        f"Labelled {evaluation.classes[cell[0]]}, called {CALLED[cell[1]]}"
        if cell
        else "Wrong or undecided"
    )
    pairs = evaluation.cell(*cell) if cell else evaluation.mistakes()
    cases.gallery(f"{title}, worst first", number, [(case, {"": result}) for case, result in pairs])


def validation(number: int, item: LabRun, split: str) -> None:
    run = item.run
    shell.show("title", "By group")
    if names := run.data.group_names:
        column = session.remembered(st.selectbox, "Column", "column", names[0], options=names)
        groups = list(run.evaluations[split].by(column).items())[:MOST_ROWS]
        shell.show("table", [{"group": value, **each.headline()} for value, each in groups])
        shell.show("counted", run.evaluations[split])
    else:
        st.write("Add a table with more columns, such as sex or age, to see results by group.")
    if not run.study.trains:
        return
    shell.show("title", "Cross-validation")
    st.caption(
        "Five folds of the train and val photos, by person, under the method's own rule. "
        "Its mistakes are the training photos most likely to be mislabelled."
    )
    if folded := _made(
        item,
        "Cross-validating",
        lambda w: study.run(replace(run.study, split=None, folds=5, target=None), w).evaluation,
        "Cross-validate",
    ):
        shell.show("figures", folded)
        shell.show("counted", folded)
        cases.gallery("Wrong or undecided", number, [(c, {"": r}) for c, r in folded.mistakes()])


def learned(number: int, item: LabRun, split: str) -> None:
    def draw(workspace: Workspace) -> dict[str, str]:
        drawn = item.run.model.pictures().items()
        return {name: encoding.data_uri(resizing.squared(image, 256)) for name, image in drawn}

    if pictures := _made(item, "Drawing", draw):
        shell.show("pictures", pictures)
        st.caption(
            "In a discriminant, more of a magenta area counts toward rosacea, "
            "and more of a blue one toward normal."
        )
    elif pictures is not None:
        st.write("This kind of model has no picture.")
    for note in item.run.model.card.notes:
        shell.show("small", note)


def audited(number: int, item: LabRun, split: str) -> None:
    from rosacea.evaluation import charts

    st.write("Does this model judge skin, or something that comes with it in this data?")
    run, each_class = item.run, session.lab().limits.audited_each_class
    if report := _made(
        item,
        f"Auditing on {split}",
        lambda w: audit(run.model, run.data, split, w, each_class),
        "Run the audit",
    ):
        shell.show("note", report.verdict)
        for finding in report.findings:
            shell.show("title", f"{finding.title}: {finding.status}")
            shell.show("text", finding.sentence)
            if finding.values:
                shell.show("charts", [charts.finding(finding)])


def try_photo(number: int, item: LabRun, split: str) -> None:
    uploader("Choose a photo for this run's model", "photo", about=number)
    if "size" in item.run.model.card.settings:
        st.caption(FRAMING)
    tried, result = session.lab().last.get("photo", (None, None))
    if tried == number:
        shell.show("tried", result)
        if result.face:
            shell.show("regions", item.run.model.card, result)


def data_health(number: int, item: LabRun, split: str) -> None:
    if report := _made(item, "Checking the data", lambda w: health(item.run.data, w)):
        shell.show("table", report.count_rows())
        for title, rows in report.findings().items():
            more = f" (the first {MOST_ROWS}; a report lists all)" * (len(rows) > MOST_ROWS)
            shell.show("title", f"{title}: {len(rows)}{more}")
            if rows:
                shell.show("table", rows[:MOST_ROWS])


def _made(item: LabRun, title: str, make: Callable[[Workspace], Any], button: str = "") -> Any:
    """Something about a run that a job makes, once. Without a button, it is tried unasked."""
    if title in item.reports:
        return item.reports[title]
    unasked = not button and title not in item.tried
    if unasked or st.button(
        button or "Try again", type="primary", disabled=bool(session.lab().waiting)
    ):
        item.tried.add(title)
        running.add_report(session.lab(), item, title, make)
    return None


VIEWS: dict[str, Callable[[int, LabRun, str], None]] = {
    "Errors": errors,
    "Compare": compared,
    "Threshold": thresholds,
    "Groups and folds": validation,
    "What it learned": learned,
    "Audit": audited,
    "Try a photo": try_photo,
    "Data health": data_health,
    "Report": exports.report,
    "Runs and export": exports.runs,
}


def show(number: int, item: LabRun, split: str) -> None:
    tabs = session.remembered(lambda _, **state: st.tabs(list(VIEWS), **state), "", "tab", "Errors")
    for tab, view in zip(tabs, VIEWS.values(), strict=True):
        if tab.open:
            with tab:
                view(number, item, split)
