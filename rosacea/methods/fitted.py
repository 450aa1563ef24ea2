"""A screening model in memory, and the one rule by which any model takes a threshold."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from rosacea.anatomy import layout, template
from rosacea.classifier import decision, explanation
from rosacea.classifier.decision import NARROWEST, Fitted
from rosacea.classifier.similarity import contributions, whitened_cosine
from rosacea.core.results import NORMAL, ROSACEA, Face, Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case
from rosacea.methods.measurements import Measured, measure, of_outputs, stacked
from rosacea.modelfile import stored
from rosacea.modelfile.card import Card
from rosacea.modelfile.model import Model
from rosacea.modelfile.stored import StoredModel
from rosacea.photos import encoding
from rosacea.photos.decoding import Original


@dataclass(eq=False, repr=False)
class FittedModel(Model):
    card: Card
    source: StoredModel
    """Its graph measures the features. Models with one source share their measurements."""
    fitted: Fitted
    cases: Sequence[Case] = ()
    """The usable training photos that are at hand."""
    measured: Sequence[Measured] = ()
    file: bytes = field(default=b"", kw_only=True)
    """The model file that it came from, while nothing has been changed."""

    def decide(self, measured: Sequence[Measured]) -> list[Result]:
        usable = [each for each in measured if not each.fault]
        shares = layout.region_shares(self.card.features)
        decided = decision.decide(*stacked(usable), self.fitted, shares) if usable else ()
        rows = zip(*decided, strict=True)
        return [
            Result.unusable(each.fault)
            if each.fault
            else Result.of_decision(next(rows), self.card.classes, self.card.regions)
            for each in measured
        ]

    def judge(self, cases: Sequence[Case], workspace: Workspace) -> list[Result]:
        return self.decide(measure(cases, workspace, self.source))

    def check_original(self, photo: Original, workspace: Workspace) -> Result:
        out = self.source.run_on_original(photo, workspace)
        [result] = self.decide([of_outputs(out)])
        if result.score is None:
            return result
        shares = explanation.place_shares(out["skin_maps"], self.fitted)
        return with_face(result, stored.face_of(out), shares)

    def check_all(self, photos: Iterable[np.ndarray], workspace: Workspace) -> list[Result]:
        return self.decide([of_outputs(self.source.run(pixels)) for pixels in photos])

    def nearest(self, case: Case, workspace: Workspace, count: int = 4) -> list[Case]:
        [measured] = measure([case], workspace, self.source)
        if measured.fault or not self.cases:
            return []
        origin, whitening = self.fitted.origin, self.fitted.whitening
        x = stacked(self.measured)[0] - origin
        alike = whitened_cosine(x, measured.features[None] - origin, whitening)[:, 0]
        return [self.cases[index] for index in np.argsort(-alike)[:count]]

    @property
    def mean_faces(self) -> dict[str, np.ndarray]:
        return {name: encoding.from_base64(face) for name, face in self.card.mean_faces.items()}

    def pictures(self) -> dict[str, np.ndarray]:
        faces = {f"Mean {name} face": face for name, face in self.mean_faces.items()}
        if not self.cases:
            return faces
        step = self.fitted.means[[ROSACEA]] - self.fitted.means[NORMAL]
        terms = contributions(step, self.fitted.means, self.fitted.whitening)
        by_region = terms[0] @ layout.region_shares(self.card.features)
        white = np.full((3, template.SIDE, template.SIDE), 255.0)
        return faces | {"Discriminant": _marked(white, _evenly(by_region))}

    def to_onnx(self) -> bytes:
        from rosacea.modelfile import sealing

        return self.file or sealing.refitted(self.source.to_onnx(), self.fitted, self.full_card())


def with_face(result: Result, face: Face, shares: np.ndarray | None = None) -> Result:
    """The result with this face, marked by its places' shares, or else by its regions'."""
    shares = _evenly([*result.contributions.values()]) if shares is None else shares
    marked = _marked(face.aligned.transpose(2, 0, 1), shares)
    return replace(result, face=replace(face, region_map=marked, place_shares=shares))


def _evenly(by_region: ArrayLike) -> np.ndarray:
    pools = layout.pools()
    return (np.asarray(by_region)[: len(pools)] @ pools).reshape(layout.GRID, -1)


def _marked(planes: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return explanation.region_map(planes, shares).transpose(1, 2, 0).round().astype(np.uint8)


def on_shipped_graph(content: bytes) -> FittedModel | None:
    """A verified model file's values, if its graph is the shipped one. None of the file is run."""
    from rosacea.modelfile import sealing

    source = stored.shipped()
    if content != source.to_onnx() and not sealing.same_graph(content, source.to_onnx()):
        return None
    card = Card.from_json(sealing.metadata(content)["details"])
    return FittedModel(card, source, sealing.fitted_of(content), file=content)


def in_memory(model: Model) -> Model:
    """The same model, able to use measurements that a workspace has already, where it can."""
    return (isinstance(model, StoredModel) and on_shipped_graph(model.to_onnx())) or model


NOTE = "It flags a score above"


def at_threshold(model: Model, threshold: float, why: str, chosen_on: Sequence[Case] = ()) -> Model:
    """A copy that flags a score above the threshold. `why` ends the sentence on its card.

    A screening model keeps its reasons to give no verdict.
    """
    from rosacea.modelfile import sealing

    card = replace(
        model.card,
        threshold=threshold,
        notes=[*_other_notes(model.card), f"{NOTE} {threshold:+.4g}, {why}."],
        band=[threshold] * 2 if model.is_screening else [],
        own_band=model.card.band if model.card.threshold is None else model.card.own_band,
        evidence={},  # It was counted under the old rule.
    ).recording(tuned_on=chosen_on)
    if isinstance(model, FittedModel):
        fitted = model.fitted._replace(band=np.array(card.band))
        return replace(model, card=card, fitted=fitted, file=b"")
    if isinstance(model, StoredModel):
        return StoredModel(sealing.with_card(model.to_onnx(), card), card)
    changed = copy.copy(model)
    changed.card = card
    return changed


def without_threshold(model: FittedModel) -> FittedModel:
    """A copy with its unclear band again. A file of release 0.3.0 gets the narrowest."""
    if model.card.threshold is None:
        return model
    band = model.card.own_band or [-NARROWEST, NARROWEST]
    notes = [
        *_other_notes(model.card),
        "The earlier model's threshold does not hold, and is dropped.",
    ]
    card = replace(model.card, threshold=None, band=band, own_band=[], notes=notes).recording()
    return replace(model, card=card, fitted=model.fitted._replace(band=np.array(band)), file=b"")


def _other_notes(card: Card) -> list[str]:
    return [note for note in card.notes if not note.startswith((NOTE, "The earlier model's"))]
