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
        lab_data = LabData(loaded=demo(), unusable=refused(demo().cases, workspace))
        lab.sets = lab.sets | {DEMO: lab_data}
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
        lab_data = lab.sets.get(key) or LabData(folder=folder)
        lab_data.source = Source(name, files)
        lab_data.load_saved()
        return _load(lab, key, lab_data, workspace)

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
        if (lab_data := lab.sets.get(key)) and lab_data.loaded and lab_data.unusable is None:
            lab_data.unusable = refused(lab_data.loaded.cases, workspace)

    lab.start(f"Looking for unusable photos in {key}", work)


def forget(lab: Lab, key: str) -> None:
    """Remove a data set, with its answers, edits and runs."""
    lab.sets[key].forget()
    lab.sets = {each: data for each, data in lab.sets.items() if each != key}
    lab.runs = {number: lab_run for number, lab_run in lab.runs.items() if lab_run.data != key}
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


def _load(lab: Lab, key: str, lab_data: LabData, workspace: Workspace) -> View:
    """A set with answers stays in the lab even if it cannot be read, so that they can change."""
    try:
        lab_data.loaded, lab_data.unusable = (
            loading.load(lab_data.source, workspace, lab_data.choices),
            None,
        )
    except Unsure as unsure:
        lab_data.loaded = None
        lab_data.answer({q._replace(answers=tuple(q.answers)): None for q in unsure.questions})
    except RosaceaError as error:
        if not lab_data.answers:
            raise
        lab_data.loaded, lab.sets = None, lab.sets | {key: lab_data}
        return {"data": key, "failure": f"Reading {key} stopped. {error.for_page}"}
    lab.sets = lab.sets | {key: lab_data}
    if lab_data.loaded:
        _note_seen(lab, key, lab_data.loaded, lab_data.seen)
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
    lab_data, split = lab.sets[key], "val" if isinstance(subject, Method) else "all"
    return Study(
        subject, lab_data.data, split, unit=unit, edits=lab_data.valid_edits(), align=detector
    )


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


def again(lab: Lab, lab_run: LabRun, target: Target | None = None) -> None:
    """The same study with test unopened: with a threshold, or else on the data as it is now."""
    old, lab_data = lab_run.run.study, lab.sets[lab_run.data]
    study = replace(old, split="all" if old.split == "all" else "val", with_val=False)
    if target:
        start(lab, replace(study, target=target), lab_run.data, lab_run.subject)
    else:
        start(
            lab,
            replace(study, data=lab_data.data, edits=lab_data.valid_edits()),
            lab_run.data,
            lab_run.subject,
        )


def compare(lab: Lab, key: str, subjects: Mapping[str, Subject]) -> None:
    """A run on val for each, unless there is one already. One that fails stops no other."""
    studies = {n: replace(study_of(lab, key, each), split="val") for n, each in subjects.items()}

    def made(name: str, study: Study, workspace: Workspace) -> int:
        for number, lab_run in lab.runs.items():
            on_val = replace(lab_run.run.study, split="val", with_val=False, after_test=False)
            if on_val == study and "val" in lab_run.run.evaluations:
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


def open_test(lab: Lab, *lab_runs: LabRun) -> None:
    def work(workspace: Workspace) -> View:
        for lab_run in lab_runs:
            lab_run.run = lab_run.run.on("test", workspace)
            _note_seen(lab, lab_run.data, lab_run.run.data, TEST)
        lab.last = {kind: made for kind, made in lab.last.items() if kind != "file"}
        return {"split": "test"}

    lab.start("Opening the test split", work, lab_runs)


def unscored(lab_run: LabRun) -> list[Case]:
    """The photos that may be shown with a result, and have none yet."""
    known = lab_run.results
    return [c for c in lab_run.run.data.cases if c.name not in known and lab_run.may_show(c)]


def score_the_rest(lab: Lab, lab_run: LabRun) -> None:
    def work(workspace: Workspace) -> None:
        cases = unscored(lab_run)
        results = lab_run.run.model.judge(cases, lab_run.run.study.with_aligner(workspace))
        lab_run.unscored = lab_run.unscored | {
            c.name: r for c, r in zip(cases, results, strict=True)
        }

    lab.start("Scoring the other photos", work, ("scoring", lab_run))


def add_report(lab: Lab, lab_run: LabRun, title: str, make: Callable[[Workspace], object]) -> None:
    def work(workspace: Workspace) -> None:
        lab_run.reports = lab_run.reports | {title: make(lab_run.run.study.with_aligner(workspace))}

    lab.start(title, work, (title, lab_run))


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
    lab.sets[key].mark_seen(results)
    lab.test_seen |= _test_photos(data) if results == TEST else frozenset()


def _test_photos(data: Dataset) -> frozenset[str]:
    return frozenset(case.digest for case in data.split("test"))


def _require_allowed(lab: Lab, subject: Subject, detector: str) -> None:
    if not lab.limits.heavy_methods and (detector or getattr(subject, "heavy", False)):
        raise RosaceaError(TOO_HEAVY)
    if getattr(subject, "size", 0) > lab.limits.pixel_size:
        raise RosaceaError(f"A hosted demo takes a size of at most {lab.limits.pixel_size}.")
