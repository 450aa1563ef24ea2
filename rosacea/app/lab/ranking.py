"""Tells a lab's runs apart, and ranks them."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

from rosacea.app.lab.state import LabRun
from rosacea.core.results import Result
from rosacea.datasets.dataset import Case
from rosacea.evaluation.compare import Paired, paired
from rosacea.evaluation.scoring import Evaluation, flat
from rosacea.methods.base import Method


def titles(lab_runs: Mapping[int, LabRun], data: str = "") -> dict[int, str]:
    """Each run by all that is not a default, or the chosen `data`. A repeat says so."""
    made, first = {}, dict[str, int]()
    for number, lab_run in lab_runs.items():
        run, study = lab_run.run, lab_run.run.study
        options = study.subject.options() if isinstance(study.subject, Method) else []
        settings = run.model.card.settings
        changes = [
            *(f"{o.name} {settings[o.name]:g}" for o in options if settings[o.name] != o.default),
            study.align and "DeepFace",
            study.unit == "person" and "by person",
            study.target and str(study.target),
            study.edits and f"{len(study.edits)} edit{'s' * (len(study.edits) > 1)}",
        ]
        what = lab_run.subject if lab_run.data == data else f"{lab_run.subject} on {lab_run.data}"
        text = ", ".join([what, *map(str, filter(None, changes))])
        if (twin := first.setdefault(text, number)) != number:
            same = lab_runs[twin].run.data.fingerprint == run.data.fingerprint
            text += f", as run {twin}" if same else f", other photos or labels than run {twin}"
        made[number] = f"{number}: {text}{', after test was seen' * study.after_test}"
    return made


FIGURES = {
    "auc": "AUC",
    "recall": "Recall",
    "specificity": "Specificity",
    "accuracy": "Accuracy",
    "precision": "Precision",
    "f1": "F1",
    "false_alarm_rate": "False alarms",
    "false_clear_rate": "False clears",
}
"""The title of each of `Evaluation.metrics`."""


def best_first(evaluations: Mapping[int, Evaluation], figure: str) -> list[int]:
    """Of two that tie, the later run comes first. One without that figure comes last."""

    def place(number: int) -> tuple[float, int]:
        found = evaluations[number].metrics[figure]
        sign = 1 if figure.startswith("false_") else -1
        return sign * found.value if found else math.inf, -number

    return sorted(evaluations, key=place)


def differences(
    lab_runs: Mapping[int, LabRun], evaluations: Mapping[int, Evaluation], yardstick: int
) -> dict[int, Paired]:
    """Each other run's figures minus the yardstick's."""
    pairs = {number: (each, evaluations[yardstick]) for number, each in evaluations.items()}
    del pairs[yardstick]
    return {n: lab_runs[n].cached(pair, partial(paired, *pair)) for n, pair in pairs.items()}


def rows(
    evaluations: Mapping[int, Evaluation],
    others: Mapping[int, Paired],
    yardstick: int,
    names: Mapping[int, str],
    splits: Mapping[int, str],
) -> list[dict[str, Any]]:
    """The ranking in numbers, with the differences of the `others` from the yardstick."""
    made = []
    for number, each in evaluations.items():
        found = others[number].figures if number in others else {}
        made.append(
            {"run": names[number], "split": splits[number], "unit": "photo"}
            | flat(each.to_dict())
            | {"against_run": yardstick}
            | {
                f"{name}_difference{part}": (difference := found.get(name)) and difference[place]
                for name in ("auc", "sensitivity", "specificity")
                for place, part in enumerate(("", "_low", "_high", "_p"))
            }
        )
    return made


def between(first: LabRun, second: LabRun) -> dict[str, tuple[Any, Any]]:
    """What differs in how two runs were made."""
    ours, theirs = _recipe(first), _recipe(second)
    pairs = {name: (ours.get(name), theirs.get(name)) for name in ours | theirs}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def changed(first: Evaluation, second: Evaluation) -> tuple[int, list[tuple[Case, Result, Result]]]:
    """How many photos, or people, both scored, and those whose outcome differs."""

    def key(case: Case) -> object:
        return (case.person, case.label) if first.of_photos else case.digest

    others = {key(case): result for case, result in second}
    shared = [(case, result, others[key(case)]) for case, result in first if key(case) in others]
    return len(shared), [each for each in shared if each[1].outcome != each[2].outcome]


def _recipe(lab_run: LabRun) -> dict[str, Any]:
    run, study = lab_run.run, lab_run.run.study
    return {
        "method or model": lab_run.subject,
        "data": lab_run.data,
        "photos and labels": run.data.fingerprint[:8],
        **run.model.card.settings,
        "crop": f"DeepFace ({study.align})" if study.align else None,
        "one result for each": study.unit,
        "threshold": study.target and str(study.target),
        **{edit.name: str(edit) for edit in study.edits},
    }
