"""Repeats a recorded run, and says which of its figures differ."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from rosacea.core.errors import RosaceaError
from rosacea.core.tables import Brief, Rows, from_cell
from rosacea.core.version import __version__
from rosacea.core.workspace import Workspace
from rosacea.datasets import loading
from rosacea.datasets.dataset import UNLABELLED, Dataset
from rosacea.datasets.names import Choices, FileInMemory, Unsure
from rosacea.datasets.tables import ROLES
from rosacea.evaluation import record, report
from rosacea.evaluation.record import Record
from rosacea.evaluation.study import Study, Subject, run
from rosacea.evaluation.targets import Target
from rosacea.methods import catalogue
from rosacea.modelfile import stored
from rosacea.modelfile.model import Model

TOLERANCE = 1e-4
"""Scores differ by less than this from one machine to another."""
SHOWN = 20


@dataclass(frozen=True, repr=False)
class Replay(Brief):
    """True if every figure repeats."""

    compared: int
    differences: list[dict[str, Any]]
    causes: list[str]
    """What is known to have changed since the run."""

    def __bool__(self) -> bool:
        return self.agrees

    @property
    def agrees(self) -> bool:
        return not self.differences

    @property
    def verdict(self) -> str:
        differ = f"{len(self.differences)} of {self.compared} figures differ."
        agree = f"Every figure agrees: {self.compared} were compared."
        return " ".join([agree if self.agrees else differ, *self.causes])

    def rows(self) -> Rows:
        return self.differences

    def in_brief(self) -> dict[str, Rows]:
        return {self.verdict: self.differences[:SHOWN]}


def subject_of(
    saved: Record,
    given: Any = None,
    open_model: Callable[[bytes, str], Model] = stored.of_content,
) -> Subject:
    """What the run measured. `given` is the model or classifier that its file cannot hold."""
    name, settings = saved.details["method"], saved.details["settings"]
    # A run's file may come from anyone, so it names no code but scikit-learn's.
    own_code = name and (name == "classifier" or ("." in name and not name.startswith("sklearn.")))
    if own_code:
        if given is None:
            raise RosaceaError(
                f"This run used a classifier that its file does not hold: {name} {settings}.",
                python="Give it as model.",
                command="Name its class with --method, or replay it in Python.",
            )
        return catalogue.method(given, None, **(settings if isinstance(given, str) else {}))
    model = None
    if described := saved.details["model"]:
        if not (saved.model or described["shipped"] or given):
            raise RosaceaError(
                "This run's file does not hold its model, which could show people.",
                python="Give it as model.",
                command="Name it with --model.",
            )
        model = open_model(saved.model, "The run's model") if saved.model else stored.resolve(given)
    return model if model and not name else catalogue.method(name, model, **settings)


def replay(
    saved: Record, subject: Subject, data: Any, workspace: Workspace, labels: Any = None
) -> Replay:
    """Run the recorded study again on the photos of `data`, with its own labels and splits."""
    details, choices = saved.details, Choices(labels=labels, columns=saved.details["columns"])
    source = loading.source_of(data, choices)
    recorded = Choices(
        {name: name for name in details["classes"]},
        FileInMemory("labels.csv", saved.labels),
        {role: role for role in ROLES},
    )
    try:
        files = replace(source, name=details["data"], table=None, synthetic=details["synthetic"])
        photos = loading.load(files, workspace, recorded).with_classes(details["classes"])
    except loading.NoPhotos as error:
        raise RosaceaError(
            f"This data has none of the run's photos, from {details['data']}."
        ) from error
    options: dict[str, Any] = {key: details[key] for key in record.STUDY_FIELDS} | {
        "by": tuple(details["by"])
    }
    target = details["target"] and Target(**details["target"], strict=False)
    done = run(Study(subject, photos, details["split"], target=target, **options), workspace)

    def by_photo(rows: Rows, names: dict[str, str]) -> dict[str, Any]:
        return {
            str(names.get(row["file"], row["file"])): {
                "outcome": row["outcome"],
                "score": None if row["score"] in ("", None) else float(row["score"]),
            }
            for row in rows
        }

    names = {case.listed_as: case.name for case in photos.cases}
    before = [row | {"file": from_cell(row["file"])} for row in saved.cases]
    then = details["results"] | {"photo": by_photo(before, names)}
    after = [row for each in done.evaluations.values() for row in each.photos.rows()]
    now = record.figures(done) | {"photo": by_photo(after, {})}
    if asked := details["checks"]:
        then |= {name: asked[name] for name in ("audit", "health")}
        reported = done if details["folds"] else done.on(asked["split"], workspace)
        now |= report.figures_of(*report.checks(reported, workspace, asked["each_class"]))

    pairs = list(_paired(then, now))
    differences = [{"figure": k, "recorded": a, "now": b} for k, a, b in pairs if not _same(a, b)]
    model = done.study.finished_model
    causes = {
        "The photos are not those of the run.": photos.fingerprint != details["fingerprint"],
        "The model is not that of the run.": model
        and record.checksum(model) != details["model"]["sha256"],
        f"The run is from release {details['version']}, and this is {__version__}.": (
            details["version"] != __version__
        ),
    }
    found = [text for text, holds in causes.items() if holds and differences]
    edited = {edit["photo"] for edit in details["edits"]}
    current = _as_labelled_now(
        source if source.paths or source.listed else data, workspace, choices
    )
    if changed := _relabelled(photos, current, edited):
        found.append(
            f"The run's own labels were used. In the data, {changed} of them have changed."
        )
    return Replay(len(pairs), differences, found)


def _as_labelled_now(data: Any, workspace: Workspace, choices: Choices) -> Dataset:
    """A run does not record what its class names meant, so an unknown one keeps its name."""
    choices = replace(choices, columns={**choices.columns, "person": "", "split": ""})
    while True:
        try:
            return loading.load(data, workspace, choices, need_labels=False)
        except Unsure as unsure:
            for question in unsure.questions:
                choices = choices.answering(question, f"named {question.name}")
        except RosaceaError:
            return Dataset("", ())


def _relabelled(then: Dataset, now: Dataset, edited: set[str]) -> int:
    """How many labels differ. An unknown name means what most of its photos were."""
    labels = {
        case.digest: set[str]() for case in then.cases if not {case.digest, case.listed_as} & edited
    }
    for case in now.cases:
        if case.digest in labels and case.label != UNLABELLED:
            labels[case.digest].add(now.classes[case.label])
    pairs = [(labels.get(case.digest, set()), then.classes[case.label]) for case in then.cases]
    meanings: dict[str, str] = {}
    for (name, old), _ in Counter((n, old) for new, old in pairs for n in new).most_common():
        meanings.setdefault(name, old if name.startswith("named ") else name)
    return sum(bool(new) and old not in map(meanings.get, new) for new, old in pairs)


def _paired(before: Any, after: Any, name: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each recorded figure with its value now, but for the count of files that were not used."""
    if isinstance(before, list):
        before, after = (
            dict(zip(("low", "high"), each or (), strict=False)) for each in (before, after)
        )
    if not isinstance(before, dict):
        yield name.strip(), before, after
        return
    for key, value in before.items():
        if key != "left_out":
            yield from _paired(value, (after or {}).get(key), f"{name} {key}")


def _same(old: Any, new: Any) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return old == new
