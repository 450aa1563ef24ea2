"""The covariance of what should not matter: the camera, a smile, and skin tone.

Added to the covariance of the training faces, it makes whitening discount these.
"""

from collections.abc import Collection, Sequence

import numpy as np
from PIL import Image

from rosacea import photo, template
from rosacea.build.data import Photos, Variation, plain
from rosacea.colour import relight
from rosacea.datasets.dataset import Case
from rosacea.methods.measurements import Measured, measure
from rosacea.synthetic import changes, paint

CAMERA, SMILE, TONE = 2, 2, 10
"""The weight of each part."""


def _far_away(pixels: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    scale = min(115 / np.ptp(landmarks[:, 0]), 1)
    size = (round(pixels.shape[1] * scale), round(pixels.shape[0] * scale))
    return changes.compressed(70)(np.asarray(Image.fromarray(pixels).resize(size)))


def _flash(pixels: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    fall = 0.8 * template.ellipse(template.SIDE, 0, 0.5, 0.4, 0.6)
    return relight(pixels, np.exp(paint.onto(1 - fall, landmarks, pixels.shape) - 0.75))


CAMERAS: dict[str, Variation] = {
    "saturation up": plain(changes.saturated(1.25)),
    "saturation down": plain(changes.saturated(0.75)),
    "contrast up": plain(changes.contrasted(1.25)),
    "warm lamp": plain(changes.lit(1.2, 1, 0.7)),
    "overexposure": plain(changes.lit(1.5)),
    "sensor noise": plain(changes.noisy(5)),
    "far away": _far_away,
    "flash": _flash,
}


def covariance(photos: Photos, held_out: Collection[str] = ()) -> np.ndarray:
    """Estimate it without the people who are held out."""

    def without(cases: Sequence[Case]) -> list[Case]:
        return [case for case in cases if case.person not in held_out]

    sample = without(photos.of("generated normal", "generated rosacea", "london", "portraits")[::4])
    before = measure(sample, photos.workspace)
    camera = [_scatter(before, photos.varied(sample, *each)) for each in CAMERAS.items()]

    neutral, smiling = without(photos.london()), without(photos.london("smiling"))
    smile = _scatter(measure(neutral, photos.workspace), measure(smiling, photos.workspace))

    # London's light is the same for all, so there, brightness is skin tone. The faces are reddened
    # because what matters is that equal redness scores equally.
    reddened = photos.varied(neutral, "tone", lambda p, marks: paint.with_rosacea(p, marks, 0.5, seed(marks)))
    usable = [each for each in reddened if not each.fault]
    tones = np.array([tone(each) for each in usable])
    slope = (tones - tones.mean()) / tones.std() @ [each.features for each in usable] / len(usable)
    return CAMERA * np.mean(camera, axis=0) + SMILE * smile + TONE * np.outer(slope, slope)


def tone(measured: Measured) -> float:
    return float(photo.pixels(measured.portrait)[template.centre(template.SIDE)].mean())


def seed(landmarks: np.ndarray) -> int:
    """A seed that differs from face to face."""
    return int(landmarks[0].sum())


def _scatter(before: Sequence[Measured], after: Sequence[Measured]) -> np.ndarray:
    pairs = zip(before, after, strict=True)
    steps = np.array([b.features - a.features for a, b in pairs if not (a.fault or b.fault)], float)
    return steps.T @ steps / len(steps)
