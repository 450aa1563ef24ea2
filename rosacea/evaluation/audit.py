"""Finds out whether a model judges skin, or something that happens to come with it.

The rules see only a model's verdicts. They know nothing of its method.
"""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from PIL import Image, ImageFilter

from rosacea.core.errors import RosaceaError
from rosacea.core.results import NORMAL, ROSACEA, VERDICTS, Outcome
from rosacea.core.tables import Brief, Rows
from rosacea.core.workspace import Workspace, one_blas_thread
from rosacea.datasets.dataset import Case, Dataset, labels_of
from rosacea.datasets.synthetic import paint
from rosacea.datasets.synthetic.changes import CHANGES
from rosacea.evaluation import metrics
from rosacea.evaluation.selection import Skipped, fair_cases
from rosacea.modelfile import stored
from rosacea.modelfile.model import Model
from rosacea.photos import decoding, opening

MOST_REVERSED = 0.05
"""A change may turn this share of verdicts into their opposite, and always one."""
MOST_WITHOUT_SKIN = 0.25
"""This share of flagged rosacea photos may stay flagged with their skin painted over."""
SEPARATES = 0.8
"""The AUC from which a property of the photos alone is reported as a shortcut in the data."""
PROPERTIES = ("face size", "position across", "position down", "brightness", "sharpness")


@dataclass(frozen=True)
class Finding:
    title: str
    sentence: str
    passed: bool
    of_model: bool
    """False for a finding about the data, which a model may or may not exploit."""
    measure: str
    limit: float
    values: dict[str, metrics.Estimate]

    @property
    def status(self) -> str:
        return "passed" if self.passed else "failed" if self.of_model else "warning"


@dataclass(frozen=True, repr=False)
class Audit(Brief):
    """Whether a model judges skin: `passed`, and the `findings` behind that."""

    photos: int
    findings: list[Finding]
    synthetic: bool = False
    skipped: Skipped = field(default_factory=Skipped)

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.findings if finding.of_model)

    @property
    def verdict(self) -> str:
        photos = f"{self.photos} synthetic photos" if self.synthetic else f"{self.photos} photos"
        verb = "passes" if self.passed else "fails"
        return f"The model {verb} the audit on {photos}. {self.skipped}".strip()

    def in_brief(self) -> dict[str, Rows]:
        rows = [{"finding": f.title, "status": f.status, "": f.sentence} for f in self.findings]
        return {self.verdict: rows}

    def rows(self) -> list[dict[str, Any]]:
        """A row for each trial."""
        return [
            {"finding": each.title, "trial": name, "measure": each.measure, "limit": each.limit}
            | estimate._asdict()
            for each in self.findings
            for name, estimate in each.values.items()
        ]

    def to_dict(self) -> dict[str, Any]:
        whole = {key: value for key, value in asdict(self).items() if key != "skipped"}
        return {"passed": self.passed, **whole, **self.skipped.to_dict()}


@dataclass(frozen=True)
class _Located:
    """A photo with a face in it, and its `PROPERTIES`."""

    case: Case
    landmarks: np.ndarray
    properties: tuple[float, ...]


@dataclass(frozen=True)
class _Trial:
    person: str
    outcome: Outcome
    changed: dict[str, Outcome]
    without_skin: Outcome | None
    located: _Located | None


def audit(
    model: Model, data: Dataset, split: str, workspace: Workspace, each_class: int = 50
) -> Audit:
    """Audit on a held-out split, from which at most `each_class` photos of each class are drawn."""
    cases, skipped = fair_cases(model.card, data, split)
    drawn = _drawn(cases, each_class)
    if set(labels_of(drawn)) != {NORMAL, ROSACEA}:
        raise RosaceaError("The audit needs held-out photos of both classes.")
    done = workspace.map("Auditing", lambda case: _trial(model, case, workspace), drawn)
    with one_blas_thread():
        trials = [trial for trial in done if trial]
    return Audit(
        len(trials),
        [_stability(trials), _without_skin(trials), _shortcuts(each.located for each in trials)],
        data.synthetic,
        skipped,
    )


def shortcuts(cases: Sequence[Case], workspace: Workspace, each_class: int = 50) -> Finding:
    """The audit's finding about the data, which needs no model."""

    def locate(case: Case) -> _Located | None:
        pixels = _pixels(case)
        return None if pixels is None else _locate(case, pixels)

    return _shortcuts(workspace.map("Looking for shortcuts", locate, _drawn(cases, each_class)))


def _drawn(cases: Sequence[Case], each_class: int) -> list[Case]:
    by_content = sorted(cases, key=lambda case: case.digest)
    classes = ([case for case in by_content if case.label == label] for label in (NORMAL, ROSACEA))
    return [case for members in classes for case in members[:each_class]]


def _pixels(case: Case) -> np.ndarray | None:
    try:
        return decoding.decode(case.photo, 1024)
    except opening.PhotoError:
        return None


def _trial(model: Model, case: Case, workspace: Workspace) -> _Trial | None:
    if (pixels := _pixels(case)) is None:
        return None
    located = _locate(case, pixels)
    photos = [pixels, *(change(pixels) for change in CHANGES.values())]
    if located and case.label == ROSACEA:
        photos.append(paint.painted_over(pixels, located.landmarks))
    outcome, *others = (result.outcome for result in model.check_all(photos, workspace))
    changed, painted = others[: len(CHANGES)], others[len(CHANGES) :]
    return _Trial(
        case.person,
        outcome,
        dict(zip(CHANGES, changed, strict=True)) if outcome in VERDICTS else {},
        painted[0] if painted and outcome == Outcome.RESEMBLES_ROSACEA else None,
        located,
    )


def _locate(case: Case, pixels: np.ndarray) -> _Located | None:
    if (landmarks := stored.shipped().landmarks(pixels)) is None:
        return None
    return _Located(case, landmarks, _properties(pixels, landmarks))


def _properties(pixels: np.ndarray, landmarks: np.ndarray) -> tuple[float, ...]:
    grey = Image.fromarray(pixels).convert("L")
    low, high = landmarks.min(axis=0), landmarks.max(axis=0)
    face = grey.crop((*low.tolist(), *high.tolist())).resize((192, 192))
    detail = np.asarray(face, float) - np.asarray(face.filter(ImageFilter.GaussianBlur(1)))
    size, place = np.prod((high - low) / grey.size), (low + high) / 2 / grey.size
    return size, *place, np.asarray(grey).mean(), abs(detail).mean()


def _stability(trials: list[_Trial]) -> Finding:
    judged = [trial for trial in trials if trial.changed]
    counts = {
        name: sum({trial.outcome, trial.changed[name]} == set(VERDICTS) for trial in judged)
        for name in CHANGES
    }
    worst = max(counts, key=counts.__getitem__)
    withheld = {
        name: sum(trial.changed[name] not in VERDICTS for trial in judged) for name in CHANGES
    }
    most = max(withheld, key=withheld.__getitem__)
    passed = bool(judged) and counts[worst] <= max(MOST_REVERSED * len(judged), 1)
    sentence = (
        f"At worst ({worst}), {counts[worst]} of {len(judged)} verdicts turn into their opposite."
        if counts[worst]
        else f"No change turns any of the {len(judged)} verdicts into its opposite."
    )
    if withheld[most]:
        sentence += f" At worst ({most}), {withheld[most]} become unclear or unusable."
    values = {
        name: e
        for name, n in counts.items()
        if (e := metrics.proportion(n, len(judged), [t.person for t in judged]))
    }
    return Finding(
        "Same face, other photo", sentence, passed, True, "verdicts reversed", MOST_REVERSED, values
    )


def _without_skin(trials: list[_Trial]) -> Finding:
    outcomes = [trial.without_skin for trial in trials if trial.without_skin is not None]
    still = outcomes.count(Outcome.RESEMBLES_ROSACEA)
    share = metrics.proportion(
        still, len(outcomes), [t.person for t in trials if t.without_skin is not None]
    )
    passed = bool(share and share.value <= MOST_WITHOUT_SKIN)
    sentence = (
        f"With the skin painted over, {still} of {len(outcomes)} flagged rosacea photos "
        "are still flagged: "
        + (
            "the verdict comes from the skin."
            if passed
            else "the verdict comes from something else."
        )
        if share
        else "The model flags no rosacea photo with a face in it, "
        "so it cannot be shown to judge skin."
    )
    values = {"skin painted over": share} if share else {}
    return Finding(
        "Skin painted over", sentence, passed, True, "still flagged", MOST_WITHOUT_SKIN, values
    )


def _shortcuts(photos: Iterable[_Located | None]) -> Finding:
    located = [each for each in photos if each]
    labels = labels_of([each.case for each in located])
    people = [each.case.person for each in located]
    columns = np.reshape([each.properties for each in located], (-1, len(PROPERTIES))).T
    values = {}
    for name, column in zip(PROPERTIES, columns, strict=True):
        rising, falling = (metrics.auc(labels, sign * column, people) for sign in (1, -1))
        if rising and falling:
            values[name] = max(rising, falling)
    strong = [f"{name} (AUC {e.value:.2f})" for name, e in values.items() if e.value >= SEPARATES]
    sentence = (
        f"The classes can be told apart, with no look at the skin, by {' or '.join(strong)}."
        if strong
        else "Neither face size, position, brightness nor sharpness alone separates the classes."
    )
    if not values:
        sentence = "Too few faces were found to look for shortcuts."
    return Finding(
        "Shortcuts in the data", sentence, not strong, False, "AUC alone", SEPARATES, values
    )
