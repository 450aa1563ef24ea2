"""What the methods on raw pixels have in common."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rosacea.classifier import explanation
from rosacea.core.results import CLASSES, Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case, Dataset, labels_of
from rosacea.methods.base import Method, setting
from rosacea.methods.pixels.basis import Basis, Query
from rosacea.methods.pixels.store import Store
from rosacea.modelfile.card import Card
from rosacea.modelfile.model import FRAMING, RECOGNISABLE, Model
from rosacea.photos.decoding import Original

BATCH = 100
"""Photos judged at a time where none is kept. Each takes 0.8 MB at the paper's size."""


@dataclass(eq=False)
class Training:
    """The readable training photos, in a store."""

    card: Card
    store: Store
    cases: list[Case]
    rows: np.ndarray

    @property
    def labels(self) -> np.ndarray:
        return labels_of(self.cases)


@dataclass(frozen=True)
class PixelMethod(Method):
    size: int = setting(512, 4, 2048, "side in pixels to which each photo is resized")

    def training(self, data: Dataset, workspace: Workspace) -> Training:
        """Like the paper, these methods learn normal and rosacea alone."""
        data, store = data.with_classes(CLASSES), Store.of(workspace, self.size)
        if not workspace.single_use:
            store.reserve(data.cases, workspace)
        cases, rows = store.add(data.require("train"), workspace)
        card = self.card(
            data, cases, notes=[FRAMING], align=getattr(workspace.align, "detector", "")
        )
        return Training(card, store, cases, rows)


class PixelModel(Model):
    def __init__(self, training: Training) -> None:
        self.training, self.card = training, training.card

    @abstractmethod
    def results(self, query: Query, workspace: Workspace) -> list[Result]: ...

    def distances(self, query: Query, workspace: Workspace, count: int) -> np.ndarray:
        """(n, training photos), right at least for each photo's `count` nearest."""
        store, rows = self.training.store, self.training.rows
        gram = store.gram(workspace)
        return gram.diagonal()[rows] - 2 * gram[np.ix_(query, rows)]

    def check_original(self, photo: Original, workspace: Workspace) -> Result:
        return self.check_all([photo.within()], workspace)[0]

    def check_all(self, photos: Iterable[np.ndarray], workspace: Workspace) -> list[Result]:
        cases = [Case("", each, str(number), 0, "", "") for number, each in enumerate(photos)]
        alone = Workspace(workers=1, align=self.aligner(workspace))
        return self._judge(cases, Store(self.training.store.size), alone)

    def judge(self, cases: Sequence[Case], workspace: Workspace) -> list[Result]:
        workspace = replace(workspace, align=self.aligner(workspace))
        if not workspace.single_use:
            return self._judge(cases, self.training.store, workspace)
        batches = (cases[start : start + BATCH] for start in range(0, len(cases), BATCH))
        size = self.training.store.size
        return [each for batch in batches for each in self._judge(batch, Store(size), workspace)]

    def _judge(self, cases: Sequence[Case], store: Store, workspace: Workspace) -> list[Result]:
        usable, rows = store.add(cases, workspace)
        if not usable or store is self.training.store:
            results = self.results(rows, workspace) if usable else []
        else:
            distinct = self.results(store.blocks[0], workspace)
            results = [distinct[row] for row in rows]
        judged = {c: r.at(self.card.threshold) for c, r in zip(usable, results, strict=True)}
        return [judged.get(case) or Result.unusable(store.faults[case.digest]) for case in cases]

    def nearest(self, case: Case, workspace: Workspace, count: int = 4) -> list[Case]:
        _, rows = self.training.store.add([case], workspace)
        count = min(count, len(self.training.rows))
        if not len(rows):
            return []
        order = np.argsort(self.distances(rows, workspace, count)[0])
        return [self.training.cases[index] for index in order[:count]]

    def pictures(self) -> dict[str, np.ndarray]:
        store, rows, labels = self.training.store, self.training.rows, self.training.labels
        means = {name: store.mean(rows[labels == n]) for n, name in enumerate(self.card.classes)}
        return {
            f"Mean {name} photo": mean.round().astype(np.uint8).reshape(store.size, store.size, 3)
            for name, mean in means.items()
        }


class TemplateModel(PixelModel):
    """A model whose decision is the larger of two products with template images."""

    basis: Basis
    templates: np.ndarray
    """(2, components)"""
    offsets = np.zeros(2)

    def pictures(self) -> dict[str, np.ndarray]:
        difference = self.basis.images(np.diff(self.templates, axis=0))[0].sum(axis=2)
        return {**super().pictures(), "Discriminant": explanation.heat_map(difference)}

    def to_onnx(self) -> bytes:
        from rosacea.methods.pixels import graphs
        from rosacea.modelfile import sealing

        images = self.basis.images(self.templates)
        graph = graphs.two_templates(images, self.offsets, ratio=self.card.method == "paper")
        return sealing.seal(graph, self.full_card())

    def full_card(self) -> Card:
        if not self.card.shows_people:
            return self.card
        return replace(self.card, notes=[*self.card.notes, RECOGNISABLE])
