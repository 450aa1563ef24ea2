"""Trains the shipped model, and the models that judge its own training photos out of fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from rosacea.core.results import LOOKALIKE, ROSACEA, THREE_CLASSES, Result
from rosacea.datasets.dataset import Case, Dataset
from rosacea.datasets.folds import assign_parts
from rosacea.methods.measurements import Measured
from rosacea.methods.screening import Screening, ScreeningModel, Start
from rosacea.modelfile import stored
from tools.build import nuisance
from tools.build.data import FITTED, GENERATED, LIGHTING, LOOKALIKES, REAL_ROSACEA
from tools.build.photos import Photos
from tools.build.variations import training

FOLDS = 5

# All of these were chosen out of fold on the development photos.
METHOD = Screening(shrinkage=0.5, false_alarms=0.027)
WEIGHTS = {
    **dict.fromkeys(REAL_ROSACEA, 8.0),
    **dict.fromkeys(("bare-faces", *LIGHTING), 2.0),
    "generated rosacea": 0.5,
}
"""The weight of a photo in these sets. Any other has 1."""
DEGRADED = 1.2
"""The weight of a photo's degraded copies together, against its own."""
REDDENED, SPOTTED = 0.4, 1.2
"""The weights of everyday faces with painted rosacea, and with painted acne."""


def examples(photos: Photos) -> list[tuple[Case, Measured]]:
    """Every photo and copy that the shipped model learns from."""
    found: list[tuple[Case, Measured]] = []

    def add(cases: Sequence[Case], measured: Sequence[Measured], **changes: Any) -> None:
        found.extend((replace(c, **changes), each) for c, each in zip(cases, measured, strict=True))

    for name in FITTED:
        cases, weight = photos.usable(name), WEIGHTS.get(name, 1.0)
        add(cases, photos.measured(cases), weight=weight, simulated=name in GENERATED)
        # Without these, the model learns that small, soft photos are normal.
        copies = 4 if name in (*REAL_ROSACEA, *LOOKALIKES) else 0 if name == "fairface" else 1
        for copy in range(copies):
            degraded = photos.varied(cases, f"degraded {copy}", training.degraded)
            add(cases, degraded, weight=weight * DEGRADED / copies, simulated=True)

    # Without these, it learns that dark skin is normal: almost none of the rosacea here is on it.
    everyday = photos.usable("fairface")
    painted = [
        c for n, c in enumerate(everyday) if c.groups["group"] in ("Black", "Indian") or n % 2
    ]
    reddened = photos.varied(painted, "reddened", training.reddened)
    add(painted, reddened, label=ROSACEA, weight=REDDENED, simulated=True)
    spotted = photos.varied(everyday[::3], "spotted", training.spotted)
    add(
        everyday[::3], spotted, label=THREE_CLASSES.index(LOOKALIKE), weight=SPOTTED, simulated=True
    )
    return found


def fit(photos: Photos, held: Sequence[Case] = ()) -> ScreeningModel:
    """Every step leaves out the people of the held cases."""
    people = {case.person for case in held}
    cases, measured = zip(*(e for e in examples(photos) if e[0].person not in people), strict=True)
    data = Dataset("the sets that its model card names", cases, classes=THREE_CLASSES)
    start = Start(stored.shipped(), nuisance.covariance(photos, people))
    return METHOD.fit_measured(data, cases, measured, start)


@dataclass
class Trained:
    photos: Photos
    model: ScreeningModel
    without: dict[str, ScreeningModel]
    """For each person in the fit, a model whose every step, band included, left them out."""

    @classmethod
    def on(cls, photos: Photos) -> "Trained":
        without = dict[str, ScreeningModel]()
        by_set = [(cases, assign_parts(cases, [1] * FOLDS)) for cases in map(photos.of, FITTED)]
        for fold in range(FOLDS):
            held = [case for cases, parts in by_set for case in compress(cases, parts == fold)]
            without |= dict.fromkeys((case.person for case in held), fit(photos, held))
        return cls(photos, fit(photos), without)

    def results(
        self, cases: Sequence[Case], measured: Sequence[Measured] | None = None
    ) -> list[Result]:
        """Judge each photo by a model that never saw its person."""
        pairs = zip(cases, measured or self.photos.measured(cases), strict=True)
        return [self.without.get(case.person, self.model).decide([each])[0] for case, each in pairs]

    def outcomes(
        self, cases: Sequence[Case], measured: Sequence[Measured] | None = None
    ) -> np.ndarray:
        return np.array([result.outcome for result in self.results(cases, measured)])

    def scores(self, cases: Sequence[Case]) -> np.ndarray:
        return np.array(
            [result.score for result in self.results(cases) if result.score is not None]
        )
