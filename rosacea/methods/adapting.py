"""Training that starts from a finished screening model, for a set too small to stand alone."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from rosacea.anatomy import layout
from rosacea.classifier.calibration import updated
from rosacea.core.errors import RosaceaError
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset, labels_of, people_by_class
from rosacea.methods.base import Method, setting
from rosacea.methods.fitted import FittedModel, in_memory, without_threshold
from rosacea.methods.measurements import measure, stacked
from rosacea.modelfile import stored
from rosacea.modelfile.model import Model
from rosacea.modelfile.stored import StoredModel

EARLIER = (
    "It keeps an earlier release's skin features, photo checks and rule for other rashes. "
    "Start from the shipped model to get today's."
)


@dataclass(frozen=True)
class Adapted(Method):
    name = "screening"
    title = "Screening, starting from a model"
    is_screening = True

    parent: Model = field(default_factory=stored.shipped)
    prior: float = setting(30.0, 1, 10**6, "photos that each class of the old model counts as")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.parent.card.features:
            raise RosaceaError(
                "Training can start only from a screening model of release 0.2.0 or later."
            )

    @property
    def label(self) -> str:
        return f"screening from {'shipped' if stored.is_shipped(self.parent) else 'a model'}"

    def fit(self, data: Dataset, workspace: Workspace) -> Model:
        model = self.updated(data, workspace)
        # An earlier release's graph has its own rules, which only its file can apply.
        return model if model.card.features == layout.features() else StoredModel(model.to_onnx())

    def updated(self, data: Dataset, workspace: Workspace) -> FittedModel:
        parent, train = without_threshold(values_of(self.parent)), data.require("train")
        old, every = parent.full_card(), measure(train, workspace, parent.source)
        known = set.union(*old.knows(data.cases, old.trained_on))
        known_pictures = {case.picture or case.digest for case in known}
        usable = {
            case: each
            for case, each in zip(train, every, strict=True)
            if not each.fault and (case.picture or case.digest) not in known_pictures
        }
        if not usable:
            raise RosaceaError(
                f"{data.name} has no usable training photo that is new to the model."
            )
        present = [data.classes[label] for label in sorted(set(labels_of([*usable])))]
        classes = list(dict.fromkeys([*old.classes, *present]))
        cases = replace(data, cases=tuple(usable)).with_classes(classes).cases
        measured, labels = list(usable.values()), labels_of(cases)

        def added(before: list[int], now: ArrayLike) -> list[int]:
            return (np.pad(before, (0, len(classes) - len(before))) + now).tolist()

        faults = sum(bool(each.fault) for each in every)
        causes = {"unusable": faults, "known already": len(train) - faults - len(usable)}
        unused = [f"{count} {cause}" for cause, count in causes.items() if count]
        card = replace(
            old,
            data=f"{old.data}, then {data.name}",
            classes=classes,
            photos=added(old.photos, np.bincount(labels, minlength=len(classes))),
            people=added(old.people, people_by_class(cases, classes)),
            settings=self.settings,
            synthetic=old.synthetic or data.synthetic,
            evidence={},
            notes=[
                *old.notes,
                f"This model adds {len(cases)} of the photos in “{data.name}” to an earlier one. "
                "It still shows that one's mean faces and chart of scores.",
                *([f"Training photos left out: {', '.join(unused)}."] if unused else []),
                *([] if old.features == layout.features() or EARLIER in old.notes else [EARLIER]),
            ],
        ).recording(train)
        fitted = updated(parent.fitted, stacked(measured)[0], labels, self.prior)
        return FittedModel(card, parent.source, fitted, cases, measured)


def values_of(model: Model) -> FittedModel:
    from rosacea.modelfile import sealing

    if isinstance(found := in_memory(model), FittedModel):
        return found
    content = model.to_onnx()
    source = model if isinstance(model, StoredModel) else StoredModel(content)
    return FittedModel(model.card, source, sealing.fitted_of(content))
