"""The default method: the paper's whitened cosine on the skin of aligned faces."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from rosacea.anatomy import layout
from rosacea.classifier import decision
from rosacea.classifier.decision import Fitted
from rosacea.classifier.similarity import score
from rosacea.core.errors import RosaceaError
from rosacea.core.results import NORMAL, ROSACEA, Outcome
from rosacea.core.workspace import Workspace, one_blas_thread
from rosacea.datasets.dataset import Case, Dataset, labels_of
from rosacea.datasets.folds import folds
from rosacea.methods.base import Method, setting
from rosacea.methods.fitted import FittedModel
from rosacea.methods.measurements import Measured, measure, stacked
from rosacea.modelfile import stored
from rosacea.modelfile.card import FEWEST_PEOPLE, Card
from rosacea.modelfile.stored import StoredModel
from rosacea.photos import decoding, encoding

MEAN_FACE_PEOPLE = 200
"""More people than this no longer change how a mean face looks."""
FEWEST_FOR_EVIDENCE = 5
"""With fewer people in a class, a fold inside a fold has too few to fit."""


@dataclass(frozen=True)
class Screening(Method):
    name = "screening"
    title = "Screening: whitened cosine on skin"
    is_screening = True

    shrinkage: float = setting(1.0, 0, 100, "higher trusts the links between features less")
    false_alarms: float = setting(
        0.02, 0, 0.5, "share of normal faces to flag: an aim, not a bound"
    )

    def fit(
        self, data: Dataset, workspace: Workspace, source: StoredModel | None = None
    ) -> ScreeningModel:
        """Fit new means, whitening and band to the features of `source`, or the shipped ones."""
        source, train = source or stored.shipped(), data.require("train")
        every = measure(train, workspace, source)
        usable = [not each.fault for each in every]
        cases, measured = list(compress(train, usable)), list(compress(every, usable))
        _require_usable(data, dict(zip(train, every, strict=True)))
        # A further class with nothing to learn from gets no mean.
        learned = {NORMAL, ROSACEA, *labels_of(cases)}
        classes = [name for label, name in enumerate(data.classes) if label in learned]
        refused = [case for case, each in zip(train, every, strict=True) if each.fault]
        refused = list(replace(data, cases=tuple(refused)).with_classes(classes).cases)
        data = replace(data, cases=tuple(cases)).with_classes(classes)
        cases = list(data.cases)
        card = self.card(data, cases, features=source.card.features, regions=source.card.regions)
        card = card.recording(train).using_network_of(source.card)
        fitted, scores = self.calibrated(cases, measured)
        by_class = {name: scores[labels_of(cases) == n] for n, name in enumerate(data.classes)}
        card = with_scores(replace(card, band=fitted.band.tolist()), by_class)
        return ScreeningModel(
            card,
            source,
            fitted,
            cases,
            measured,
            method=self,
            refused=refused,
            workers=workspace.workers,
        )

    def calibrated(
        self, cases: Sequence[Case], measured: Sequence[Measured]
    ) -> tuple[Fitted, np.ndarray]:
        """The fitted values for usable cases, and each one's score when it was held out."""
        from rosacea.classifier import calibration

        x, labels = stacked(measured)[0], labels_of(cases)
        with one_blas_thread():
            fitted, held_out = calibration.fit(
                x, labels, folds(cases), self.shrinkage, self.false_alarms
            )
        return fitted, score(held_out)


def _require_usable(data: Dataset, measured: Mapping[Case, Measured]) -> None:
    """Say which photos were refused, and why, if that leaves too few people of a main class."""
    for label in (NORMAL, ROSACEA):
        own = {case: each.fault for case, each in measured.items() if case.label == label}
        faults = {case.name: fault for case, fault in own.items() if fault}
        if faults and len({case.person for case, fault in own.items() if not fault}) < 2:
            example = {fault: name for name, fault in reversed(faults.items())}
            causes = "; ".join(
                f"{fault.words}: {count}, such as {example[fault]}"
                for fault, count in Counter(faults.values()).most_common(3)
            )
            raise RosaceaError(
                f"{data.name} has too few usable {data.classes[label]} photos to train on. "
                f"Unusable: {len(faults)} of {len(own)} ({causes}).",
                command="`rosacea health` lists them all.",
                page="The page Data shows them all.",
            )


@dataclass(eq=False, repr=False, kw_only=True)
class ScreeningModel(FittedModel):
    """One that was trained here, and so can draw its mean faces and count its evidence."""

    method: Screening
    refused: Sequence[Case]
    """The training photos that were unusable."""
    workers: int = 1

    @cached_property
    def mean_faces(self) -> dict[str, np.ndarray]:
        """One photo of each person counts, so that nobody outweighs the others."""
        means = {}
        for label, name in enumerate(self.card.classes):
            pairs = zip(self.cases, self.measured, strict=True)
            people = {case.person: each.portrait for case, each in pairs if case.label == label}
            if len(people) >= FEWEST_PEOPLE:
                means[name] = mean_face([*people.values()])
        return means

    def _with_evidence(self) -> Card:
        """Nested folds: each photo is judged by a fit whose means and band never saw its person."""
        fewest = min(self.card.people[NORMAL], self.card.people[ROSACEA])
        if fewest < FEWEST_FOR_EVIDENCE or self.card.threshold is not None:
            return self.card
        # No fold can leave a photo out of the skin network.
        if any(self.card.knows(self.cases, self.card.taught_on)):
            return self.card

        def judged(held: np.ndarray) -> np.ndarray:
            rest = list(compress(self.cases, ~held)), list(compress(self.measured, ~held))
            fitted, _ = self.method.calibrated(*rest)
            x, doubt = stacked(list(compress(self.measured, held)))
            return decision.decide(
                x, doubt, fitted, layout.region_shares(self.card.features)
            ).outcome

        outcomes, masks = np.empty(len(self.cases), int), folds(self.cases)
        with one_blas_thread():
            each_fold = Workspace(workers=self.workers).map("Nested folds", judged, masks)
            for held, found in zip(masks, each_fold, strict=True):
                outcomes[held] = found
        outcomes = np.append(outcomes, np.full(len(self.refused), Outcome.UNUSABLE))
        labels = labels_of([*self.cases, *self.refused])
        return with_outcomes(
            self.card,
            {name: outcomes[labels == n] for n, name in enumerate(self.card.classes)},
            "this model's training photos, each judged by a fit that left its person out",
        )

    def full_card(self) -> Card:
        return self._full_card

    @cached_property
    def _full_card(self) -> Card:
        """The card with the evidence and the mean faces, which take a moment to make."""
        faces = {name: encoding.to_base64(face) for name, face in self.mean_faces.items()}
        notes = [
            f"The mean {name} face is left out: with fewer than {FEWEST_PEOPLE} people in it, "
            "someone could be recognised."
            for name in self.card.classes
            if name not in faces
        ]
        return replace(self._with_evidence(), mean_faces=faces, notes=[*self.card.notes, *notes])


def mean_face(portraits: Sequence[bytes]) -> np.ndarray:
    chosen = portraits[:: len(portraits) // MEAN_FACE_PEOPLE + 1]
    total = sum(decoding.decode(portrait).astype(np.uint32) for portrait in chosen)
    return np.asarray(total / len(chosen)).astype(np.uint8)


def with_scores(card: Card, scores: dict[str, np.ndarray]) -> Card:
    """Record a histogram of each class's scores."""
    reach = float(np.ceil(abs(np.concatenate([*scores.values()])).max() * 10) / 10) or 0.1
    edges = np.linspace(-reach, reach, 31)
    counts = {name: np.histogram(each, edges)[0].tolist() for name, each in scores.items()}
    return replace(card, score_edges=edges.round(4).tolist(), score_counts=counts)


def with_outcomes(card: Card, outcomes: dict[str, np.ndarray], source: str) -> Card:
    """Record how many photos of each class got each outcome."""
    counts = {name: np.bincount(o, minlength=len(Outcome)).tolist() for name, o in outcomes.items()}
    # Nobody in the normal class need have been examined, so the card calls them ordinary.
    named = {"rosacea": counts.pop("rosacea"), "ordinary": counts.pop("normal"), **counts}
    return replace(card, evidence=named, evidence_source=source)
