"""The covariance of what should not matter: the camera, the light, a smile, and skin tone.

Added to the covariance of the training faces, it makes whitening discount these.
"""

from collections.abc import Collection, Sequence

import numpy as np
from PIL import Image, ImageFilter

from rosacea.anatomy import template
from rosacea.build.data import Photos, Variation, plain
from rosacea.datasets.dataset import Case
from rosacea.datasets.synthetic import changes, paint
from rosacea.methods.measurements import Measured, measure
from rosacea.photos import decoding
from rosacea.photos.colour import relight

CAMERA, SMILE, TONE = 1.5, 1.5, 10
"""The weight of each part."""


def _far_away(pixels: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    scale = min(115 / np.ptp(landmarks[:, 0]), 1)
    size = (round(pixels.shape[1] * scale), round(pixels.shape[0] * scale))
    return changes.compressed(70)(np.asarray(Image.fromarray(pixels).resize(size)))


def _lit_unevenly(shadow: np.ndarray) -> Variation:
    """`shadow` is the log of the light that each place on the mean face loses."""

    def light(pixels: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
        return relight(pixels, np.exp(-paint.onto(shadow, landmarks, pixels.shape)))

    return light


_DOWN, _ACROSS = np.indices((template.SIDE, template.SIDE)) / template.SIDE

CAMERAS: dict[str, Variation] = {
    "saturation up": plain(changes.saturated(1.25)),
    "saturation down": plain(changes.saturated(0.75)),
    "contrast up": plain(changes.contrasted(1.25)),
    "warm lamp": plain(changes.lit(1.2, 1, 0.7)),
    "overexposure": plain(changes.lit(1.5)),
    "sensor noise": plain(changes.noisy(5)),
    "sharpening": plain(changes.filtered(ImageFilter.UnsharpMask(1.5, 150, 2))),
    "far away": _far_away,
    "flash": _lit_unevenly(0.8 * template.ellipse(template.SIDE, 0, 0.5, 0.4, 0.6) - 0.25),
    "light from above": _lit_unevenly(1.2 * (_DOWN - 0.3)),
    "light from one side": _lit_unevenly(2.5 * np.maximum(_ACROSS - 0.3, 0)),
}


def covariance(photos: Photos, held_out: Collection[str] = ()) -> np.ndarray:
    """Estimate it without the people who are held out."""

    def without(cases: Sequence[Case]) -> list[Case]:
        return [case for case in cases if case.person not in held_out]

    sample = without(photos.of("generated normal", "generated rosacea", "london", "portraits")[::4])
    before = measure(sample, photos.workspace)
    camera = [_scatter(before, photos.varied(sample, *each)) for each in CAMERAS.items()]

    if not without(photos.london()):
        return CAMERA * np.mean(camera, axis=0)

    neutral, smiling = without(photos.london()), without(photos.london("smiling"))
    smile = _scatter(measure(neutral, photos.workspace), measure(smiling, photos.workspace))

    # The faces are reddened, because what matters is that equal redness scores equally.
    dark, light = (
        np.mean(
            [m.features for m in photos.varied(without(group), "tone", _reddened) if not m.fault],
            axis=0,
        )
        for group in tone_groups(photos)
    )
    return (
        CAMERA * np.mean(camera, axis=0)
        + SMILE * smile
        + TONE * np.outer(dark - light, dark - light)
    )


def tone_groups(photos: Photos) -> tuple[list[Case], list[Case]]:
    """The photos of London's darkest 13 and lightest 26 people. The light is the same for all."""
    neutral, centre = photos.london(), template.centre(template.SIDE)
    tones = [decoding.decode(m.portrait)[centre].mean() for m in measure(neutral, photos.workspace)]
    people = [neutral[index].person for index in np.argsort(tones)]
    dark, light = (
        [c for c in photos.sets["london"] if c.person in group]
        for group in (people[:13], people[-26:])
    )
    return dark, light


def _reddened(pixels: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """With a pattern that the report does not use."""
    return paint.with_rosacea(pixels, landmarks, 0.45, seed=100)


def _scatter(before: Sequence[Measured], after: Sequence[Measured]) -> np.ndarray:
    pairs = zip(before, after, strict=True)
    steps = np.array([b.features - a.features for a, b in pairs if not (a.fault or b.fault)], float)
    return steps.T @ steps / len(steps)
