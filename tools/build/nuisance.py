"""The covariance of what should not matter: the camera, the light, marks, a smile and skin tone.

Added to the covariance of the training faces, it makes whitening discount these.
"""

from collections.abc import Collection, Sequence

import numpy as np

from rosacea.datasets.dataset import Case
from tools.build.data import GENERATED, LIGHTING, ORDINARY, REAL_ROSACEA
from tools.build.photos import Photos
from tools.build.variations import Variation, training

CAMERA, MARK, MEAN_MARK, SAME_PERSON, TONE = 1.0, 0.7, 1.0, 1.0, 3.0
"""The weight of each part, chosen out of fold on the development photos."""


def covariance(photos: Photos, held_out: Collection[str] = ()) -> np.ndarray:
    """Estimate it without the people who are held out."""

    def kept(cases: Sequence[Case]) -> list[Case]:
        return [case for case in cases if case.person not in held_out]

    def steps(name: str, variation: Variation) -> np.ndarray:
        pairs = zip(photos.measured(sample), photos.varied(sample, name, variation), strict=True)
        return np.array([b.features - a.features for a, b in pairs if not b.fault], float)

    sample = kept(photos.usable(*GENERATED, *ORDINARY)[::12] + photos.usable(*REAL_ROSACEA)[::2])
    cameras = [steps(*each) for each in training.cameras().items()]
    marks = [steps(*each) for each in training.MARKS.items()]
    return (
        CAMERA * _scatter(np.concatenate(cameras))
        + MARK * _scatter(np.concatenate(marks))
        + MEAN_MARK * sum(_scatter(each.mean(axis=0, keepdims=True)) for each in marks)
        + SAME_PERSON * _scatter(_within_people(photos, kept(photos.usable("london", *LIGHTING))))
        + TONE * _tone(photos, kept(photos.usable("fairface")))
    )


def _within_people(photos: Photos, cases: Sequence[Case]) -> np.ndarray:
    """Each photo less the mean of its person's, under other lights or with a smile."""
    x = np.array([each.features for each in photos.measured(cases)], float)
    people = np.array([case.person for case in cases])
    return np.concatenate([x[people == p] - x[people == p].mean(axis=0) for p in np.unique(people)])


def _tone(photos: Photos, cases: Sequence[Case]) -> np.ndarray | float:
    """From White to Black faces. They are reddened, since equal redness should score equally."""
    means = []
    for group in ("White", "Black"):
        members = [case for case in cases if case.groups["group"] == group]
        if not members:
            return 0.0
        reddened = photos.varied(members, "reddened", training.reddened)
        means.append(np.mean([each.features for each in reddened if not each.fault], axis=0))
    return _scatter(np.diff(means, axis=0).astype(float))


def _scatter(steps: np.ndarray) -> np.ndarray:
    return steps.T @ steps / len(steps)
