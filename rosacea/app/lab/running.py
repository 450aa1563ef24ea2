"""Brings data and models into a lab, and makes and repeats its runs. Each function starts a job."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rosacea.app.lab.state import Lab, LabData, LabRun, Unread, View
from rosacea.core.errors import RosaceaError
from rosacea.core.workspace import Workspace
from rosacea.datasets import loading, sources
from rosacea.datasets.dataset import Dataset
from rosacea.datasets.loading import Source
from rosacea.datasets.names import Choices, Unsure
from rosacea.datasets.sources import File
from rosacea.datasets.synthetic.demo import demo
from rosacea.evaluation import record, replay
from rosacea.evaluation.study import Study, Subject, run
from rosacea.evaluation.targets import Target
from rosacea.methods import fitted
from rosacea.methods.base import Method
from rosacea.methods.catalogue import free_name
from rosacea.methods.measurements import measure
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
    def work(workspace: Workspace) -> View:
        prepare_demo(workspace)
        for key, known in _demo_cache.items():
            lab.cache.setdefault(key, {}).update(known)
        return _add(lab, DEMO, demo())

    lab.start("Making the demo set", work)


def read_files(lab: Lab, key: str, name: str, find: Callable[[Workspace], dict[str, File]]) -> None:
    """Read a data set, or read it again, which keeps its edits and the answers about it."""
    choices = lab.sets[key].source.choices if key in lab.sets else Choices()
    lab.start(f"Reading {key}", lambda w: _load(lab, key, Source(name, find(w)), choices, w))


def read_upload(lab: Lab, files: Mapping[str, bytes]) -> None:
    key = free_name(sources.tidy(next(iter(files))).split("/")[0], {*lab.sets, *lab.unread})
    read_files(lab, key, key, lambda workspace: sources.of_uploads(files.items(), lab.limits.files))


def answer(lab: Lab, key: str, answers: Sequence[str | None]) -> None:
    source, choices, questions = lab.unread[key]
    for question, each in zip(questions, answers, strict=True):
        choices = choices if each is None else choices.answering(question, each)
    lab.start(f"Reading {key}", lambda workspace: _load(lab, key, source, choices, workspace))


def forget(lab: Lab, key: str) -> None:
    """Remove a data set, with its edits and runs."""
    lab.sets = {each: data for each, data in lab.sets.items() if each != key}
    lab.unread = {each: asked for each, asked in lab.unread.items() if each != key}
    lab.runs = {number: item for number, item in lab.runs.items() if item.data != key}
    lab.cache = {}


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


def _load(lab: Lab, key: str, source: Source, choices: Choices, workspace: Workspace) -> View:
    _admit(lab, source.files)
    try:
        data = loading.load(source, workspace, choices)
    except Unsure as unsure:
        lab.unread = lab.unread | {key: Unread(source, choices, unsure.questions)}
        return {"data": key}
    lab.unread = {each: asked for each, asked in lab.unread.items() if each != key}
    return _add(lab, key, data)


def _add(lab: Lab, key: str, data: Dataset) -> View:
    edits = lab.sets[key].edits if key in lab.sets else {}
    lab.sets, lab.untrained = lab.sets | {key: LabData(data, edits)}, key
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
    data, split = lab.sets[key], "val" if isinstance(subject, Method) else "all"
    return Study(subject, data.source, split, unit=unit, edits=data.applying(), align=detector)


def start(lab: Lab, study: Study, key: str, name: str) -> None:
    """`key` is its data set's, and `name` says what it measures."""

    def work(workspace: Workspace) -> View:
        _require_allowed(lab, study.subject, study.align)
        if len(lab.runs) >= lab.limits.runs:
            raise RosaceaError(
                f"A hosted demo keeps {lab.limits.runs} runs. Delete one under Runs and export."
            )
        test, changed = _test_photos(study.data), study.trains or study.edits or study.target
        done = run(replace(study, after_test=bool(changed and test & lab.test_seen)), workspace)
        lab.test_seen |= test if study.split == "all" else frozenset()
        lab.runs_made += 1
        lab.runs = lab.runs | {lab.runs_made: LabRun(done, key, name)}
        return {"run": lab.runs_made, "split": None}

    lab.start(f"{'Training' if study.trains else 'Validating'} {name} on {key}", work, study)


def with_target(lab: Lab, item: LabRun, target: Target) -> None:
    """The same run again, with a threshold, and with test unopened."""
    old = item.run.study
    study = replace(old, target=target, split="val" if old.trains else "all", with_val=False)
    start(lab, study, item.data, item.subject)


def open_test(lab: Lab, item: LabRun) -> None:
    def work(workspace: Workspace) -> View:
        item.run = item.run.on("test", workspace)
        lab.test_seen |= _test_photos(item.run.data)
        lab.last = {kind: made for kind, made in lab.last.items() if kind != "file"}
        return {"split": "test"}

    lab.start("Opening the test split", work)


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
        found = replay.replay(saved, subject, lab.sets[key].source, workspace)
        lab.last = lab.last | {"replay": (f"{name} on {key}", found)}

    lab.start(f"Replaying {name}", work)


def _test_photos(data: Dataset) -> frozenset[str]:
    return frozenset(case.digest for case in data.split("test"))


def _require_allowed(lab: Lab, subject: Subject, detector: str) -> None:
    if not lab.limits.heavy_methods and (detector or getattr(subject, "heavy", False)):
        raise RosaceaError(TOO_HEAVY)
    if getattr(subject, "size", 0) > lab.limits.pixel_size:
        raise RosaceaError(f"A hosted demo takes a size of at most {lab.limits.pixel_size}.")
