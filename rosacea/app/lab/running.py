"""Brings data and models into a lab, and makes and repeats its runs. Each function starts a job."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rosacea.app.lab.sets import RESULTS, TEST, LabData
from rosacea.app.lab.state import Lab, LabRun, View
from rosacea.core.errors import RosaceaError
from rosacea.core.workspace import Workspace
from rosacea.datasets import loading, sources
from rosacea.datasets.dataset import Case, Dataset
from rosacea.datasets.loading import Source
from rosacea.datasets.names import Question, Unsure
from rosacea.datasets.sources import File
from rosacea.datasets.synthetic.demo import demo
from rosacea.evaluation import record, replay
from rosacea.evaluation.study import Study, Subject, run
from rosacea.evaluation.targets import Target
from rosacea.methods import fitted
from rosacea.methods.base import Method
from rosacea.methods.catalogue import free_name
from rosacea.methods.measurements import measure, refused
from rosacea.methods.screening import Screening
from rosacea.modelfile import sealing, stored
from rosacea.modelfile.model import Model
from rosacea.photos import opening

DEMO = "Demo set (synthetic)"

_preparing = threading.Lock()
_demo_cache: dict[Any, Any] = {}
"""The demo set is no one's secret, so its measurements are made once for all visitors."""


def prepare_demo(workspace: Workspace) -> None:
    with _preparing:
        measure(demo().cases, replace(workspace, cache=_demo_cache))


def read_demo(lab: Lab) -> None:
    """It is trained on at once, so that a newcomer has something to look at."""

    def work(workspace: Workspace) -> View:
        prepare_demo(workspace)
        for key, known in _demo_cache.items():
            lab.cache.setdefault(key, {}).update(known)
        own = LabData(loaded=demo(), unusable=refused(demo().cases, workspace))
        lab.sets = lab.sets | {DEMO: own}
        return _run(lab, study_of(lab, DEMO, Screening()), DEMO, Screening.name, workspace)

    lab.start("Making the demo set", work, brief=True)


def read_files(
    lab: Lab,
    key: str,
    name: str,
    find: Callable[[Workspace], dict[str, File]],
    folder: Path | None = None,
) -> None:
    """Read a data set, or read it again, which keeps its edits and the answers about it."""

    def work(workspace: Workspace) -> View:
        files = find(workspace)
        _admit(lab, files)
        own = lab.sets.get(key) or LabData(folder=folder)
        own.source = Source(name, files)
        own.recall()
        return _load(lab, key, own, workspace)

    lab.start(f"Reading {key}", work)


def read_upload(lab: Lab, files: Mapping[str, bytes]) -> None:
    key = free_name(sources.tidy(next(iter(files))).split("/")[0], lab.sets)
    read_files(lab, key, key, lambda workspace: sources.of_uploads(files.items(), lab.limits.files))


def answer(lab: Lab, key: str, answers: Mapping[Question, str | None]) -> None:
    def work(workspace: Workspace) -> View:
        lab.sets[key].answer(answers)
        return _load(lab, key, lab.sets[key], workspace)

    lab.start(f"Reading {key}", work, (key, answers))


def look_for_unusable(lab: Lab, key: str) -> None:
    def work(workspace: Workspace) -> None:
        if (own := lab.sets.get(key)) and own.loaded and own.unusable is None:
            own.unusable = refused(own.loaded.cases, workspace)

    lab.start(f"Looking for unusable photos in {key}", work)


def forget(lab: Lab, key: str) -> None:
    """Remove a data set, with its answers, edits and runs."""
    lab.sets[key].forget()
    lab.sets = {each: data for each, data in lab.sets.items() if each != key}
    lab.runs = {number: item for number, item in lab.runs.items() if item.data != key}
    lab.cache, lab.last = {}, {}


def read_model(lab: Lab, name: str, content: bytes) -> None:
    def work(workspace: Workspace) -> View:
        lab.models = lab.models | {
            (key := free_name(name, lab.models)): open_model(lab, content, name)
        }
        return {"model": key}

    lab.start(f"Opening {name}", work)


def open_model(lab: Lab, content: bytes, name: str) -> Model:
    """A hosted server runs no visitor's graph. It takes only the values out of a file."""
    if len(content) > lab.limits.file_bytes:
        raise RosaceaError(f"{name} is over the limit of {lab.limits.file_bytes / 1e6:g} MB.")
    sealing.verify(content, name)
    if model := fitted.on_shipped_graph(content):
        return model
    if not lab.limits.heavy_methods:
        raise RosaceaError(
            "A hosted demo opens only screening models with this release's features. "
            "Run the app on your own computer."
        )
    return stored.of_content(content, name)


def _load(lab: Lab, key: str, own: LabData, workspace: Workspace) -> View:
    """A set with answers stays in the lab even if it cannot be read, so that they can change."""
    try:
        own.loaded, own.unusable = loading.load(own.source, workspace, own.choices), None
    except Unsure as unsure:
        own.loaded = None
        own.answer({q._replace(answers=tuple(q.answers)): None for q in unsure.questions})
    except RosaceaError as error:
        if not own.answers:
            raise
        own.loaded, lab.sets = None, lab.sets | {key: own}
        return {"data": key, "failure": f"Reading {key} stopped. {error.for_page}"}
    lab.sets = lab.sets | {key: own}
    if own.loaded:
        _note_seen(lab, key, own.loaded, own.seen)
        look_for_unusable(lab, key)
    return {"data": key}


def _admit(lab: Lab, files: Mapping[str, File]) -> None:
    """Refuse a photo that a hosted job has no memory to decode."""
    for name, file in files.items() if lab.hosted else ():
        if (need := opening.memory_to_decode(file)) > lab.limits.decoding_memory:
            raise RosaceaError(
                f"{name} is too large for a hosted demo. Save it smaller, or as a JPEG."
            )
        lab.largest_decode = max(lab.largest_decode, need)


TOO_HEAVY = "That is too heavy for a hosted demo. Run the app on your own computer."


def study_of(
    lab: Lab, key: str, subject: Subject, detector: str = "", unit: str = "photo"
) -> Study:
    """A method is trained and judged on val, and a finished model on all of a data set."""
    own, split = lab.sets[key], "val" if isinstance(subject, Method) else "all"
    return Study(subject, own.data, split, unit=unit, edits=own.applying(), align=detector)


def start(lab: Lab, study: Study, key: str, name: str) -> None:
    """`key` is its data set's, and `name` says what it measures."""
    title = f"{'Training' if study.trains else 'Validating'} {name} on {key}"
    title = f"Aiming for {study.target}" if study.chooses_threshold else title
    lab.start(title, partial(_run, lab, study, key, name), study)


def _run(lab: Lab, study: Study, key: str, name: str, workspace: Workspace) -> View:
    _require_allowed(lab, study.subject, study.align)
    if len(lab.runs) >= lab.limits.runs:
        raise RosaceaError(
            f"A hosted demo keeps {lab.limits.runs} runs. Delete one on the page Export."
        )
    test, changed = _test_photos(study.data), study.trains or study.edits or study.target
    done = run(replace(study, after_test=bool(changed and test & lab.test_seen)), workspace)
    _note_seen(lab, key, study.data, TEST if study.split == "all" else RESULTS)
    lab.runs_made += 1
    lab.runs = lab.runs | {lab.runs_made: LabRun(done, key, name)}
    return {"data": key, "run": lab.runs_made, "split": None}


def again(lab: Lab, item: LabRun, target: Target | None = None) -> None:
    """The same study with test unopened: with a threshold, or else on the data as it is now."""
    old, own = item.run.study, lab.sets[item.data]
    study = replace(old, split="all" if old.split == "all" else "val", with_val=False)
    if target:
        start(lab, replace(study, target=target), item.data, item.subject)
    else:
        start(lab, replace(study, data=own.data, edits=own.applying()), item.data, item.subject)


def compare(lab: Lab, key: str, subjects: Mapping[str, Subject]) -> None:
    """A run on val for each, unless there is one already. One that fails stops no other."""
    studies = {n: replace(study_of(lab, key, each), split="val") for n, each in subjects.items()}

    def made(name: str, study: Study, workspace: Workspace) -> int:
        for number, item in lab.runs.items():
            on_val = replace(item.run.study, split="val", with_val=False, after_test=False)
            if on_val == study and "val" in item.run.evaluations:
                return number
        return _run(lab, study, key, name, workspace)["run"]

    def work(workspace: Workspace) -> View:
        numbers, failures = [], []
        for name, study in studies.items():
            try:
                numbers.append(made(name, study, workspace))
            except RosaceaError as error:
                failures.append(f"No run of {name}. {error.for_page}")
        return {"compared": numbers, "failure": " ".join(failures)}

    lab.start(f"Comparing on {key}", work, studies)


def open_test(lab: Lab, *items: LabRun) -> None:
    def work(workspace: Workspace) -> View:
        for item in items:
            item.run = item.run.on("test", workspace)
            _note_seen(lab, item.data, item.run.data, TEST)
        lab.last = {kind: made for kind, made in lab.last.items() if kind != "file"}
        return {"split": "test"}

    lab.start("Opening the test split", work, items)


def unscored(item: LabRun) -> list[Case]:
    """The photos that may be shown with a result, and have none yet."""
    known = item.results
    return [c for c in item.run.data.cases if c.name not in known and item.may_show(c)]


def score_the_rest(lab: Lab, item: LabRun) -> None:
    def work(workspace: Workspace) -> None:
        cases = unscored(item)
        results = item.run.model.judge(cases, item.run.study.cropping(workspace))
        item.unscored = item.unscored | {c.name: r for c, r in zip(cases, results, strict=True)}

    lab.start("Scoring the other photos", work, ("scoring", item))


def add_report(lab: Lab, item: LabRun, title: str, make: Callable[[Workspace], object]) -> None:
    def work(workspace: Workspace) -> None:
        item.reports = item.reports | {title: make(item.run.study.cropping(workspace))}

    lab.start(title, work, (title, item))


def repeat(lab: Lab, key: str, name: str, content: bytes) -> None:
    """Replay an uploaded run on a data set."""

    def work(workspace: Workspace) -> None:
        if key not in lab.sets:
            raise RosaceaError("Choose the run's data first.")
        saved = record.read(content, name, lab.limits.file_bytes, lab.limits.files.table_bytes)
        if lab.hosted and "." in (saved.details["method"] or ""):
            raise RosaceaError(TOO_HEAVY)
        subject = replay.subject_of(saved, None, partial(open_model, lab))
        _require_allowed(lab, subject, saved.details["align"])
        found = replay.replay(saved, subject, lab.sets[key].data, workspace)
        lab.last = lab.last | {"replay": (f"{name} on {key}", found)}

    lab.start(f"Replaying {name}", work)


def _note_seen(lab: Lab, key: str, data: Dataset, results: int) -> None:
    lab.sets[key].show(results)
    lab.test_seen |= _test_photos(data) if results == TEST else frozenset()


def _test_photos(data: Dataset) -> frozenset[str]:
    return frozenset(case.digest for case in data.split("test"))


def _require_allowed(lab: Lab, subject: Subject, detector: str) -> None:
    if not lab.limits.heavy_methods and (detector or getattr(subject, "heavy", False)):
        raise RosaceaError(TOO_HEAVY)
    if getattr(subject, "size", 0) > lab.limits.pixel_size:
        raise RosaceaError(f"A hosted demo takes a size of at most {lab.limits.pixel_size}.")
