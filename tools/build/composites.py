"""`python -m tools.build.composites DATA` blends the demo set and examples from the London set.

Released runs on the demo set know its photos by content, so `make models` leaves them as they are.
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter
from scipy.interpolate import RBFInterpolator
from scipy.ndimage import map_coordinates, zoom

from rosacea.anatomy import template
from rosacea.core.paths import COMPOSITES, EXAMPLES
from rosacea.datasets.synthetic import paint
from rosacea.modelfile import stored
from rosacea.modelfile.card import FEWEST_PEOPLE
from rosacea.photos import decoding, encoding, resizing

SIDE, DEMO_SIDE, EACH_TONE = 512, 256, 12


def _landmarks() -> np.ndarray:
    """Where every composite's landmarks lie, in the unit square."""
    return template.points() * 0.56 + [0.22, 0.26]


def build(data: Path) -> None:
    with (data / "open/london.csv").open(encoding="utf-8") as table:
        people = list(csv.DictReader(table))
    faces = np.array(
        [_shaped(next(data.glob(f"open/london/neutral/{p['face_id']}_*"))) for p in people]
    )
    by_tone = np.argsort(faces[:, 270:300, 180:330].mean(axis=(1, 2, 3)))
    tones = {
        "dark": by_tone[:13],
        "medium": by_tone[13:42],
        "light": by_tone[42:72],
        "fair": by_tone[72:],
    }
    random = np.random.default_rng(0)

    def blend(choices: np.ndarray) -> np.ndarray:
        chosen = random.choice(choices, FEWEST_PEOPLE, replace=False)
        mean = Image.fromarray(faces[chosen].mean(axis=0).round().astype(np.uint8))
        return np.asarray(mean.filter(ImageFilter.UnsharpMask(2, 80, 0)))

    COMPOSITES.mkdir(exist_ok=True)
    names = {f"{tone}{number:02}": tone for tone in tones for number in range(EACH_TONE)}
    for name, tone in names.items():
        small = resizing.squared(blend(tones[tone]), DEMO_SIDE)
        Image.fromarray(small).filter(ImageFilter.UnsharpMask(1, 60, 0)).save(
            COMPOSITES / f"{name}.jpg", quality=90
        )
    index = {"tones": names, "landmarks": _landmarks().round(4).tolist()}
    (COMPOSITES / "index.json").write_text(json.dumps(index) + "\n", encoding="utf-8")

    EXAMPLES.mkdir(exist_ok=True)
    women = [index for index, person in enumerate(people) if person["face_gender"] == "female"]
    examples = {
        "clear": blend(np.intersect1d(tones["medium"], women)),
        "red": paint.with_rosacea(
            blend(np.intersect1d(tones["fair"], women)), _landmarks() * SIDE, 0.9, 1
        ),
        "red-dark": paint.with_rosacea(blend(tones["dark"]), _landmarks() * SIDE, 0.9, 2),
    }
    for name, pixels in examples.items():
        (EXAMPLES / f"{name}.jpg").write_bytes(encoding.encode(pixels, quality=92))


def _shaped(path: Path) -> np.ndarray:
    """The whole head, bent so that its landmarks lie at `_landmarks()`."""
    pixels = decoding.decode(path)
    return bent(pixels, stored.shipped().run(pixels)["landmarks"], _landmarks(), SIDE)


def bent(pixels: np.ndarray, landmarks: np.ndarray, shape: np.ndarray, side: int) -> np.ndarray:
    """A square picture in which the photo's landmarks lie at `shape`, in the unit square."""
    bend = RBFInterpolator(shape, landmarks - 0.5, smoothing=1e-3)
    coarse = bend(np.indices((65, 65)).T.reshape(-1, 2) / 64).reshape(65, 65, 2)
    x, y = (zoom(coarse[..., axis], side / 65, order=1) for axis in (0, 1))
    return np.stack(
        [map_coordinates(pixels[..., c], [y, x], order=1, mode="nearest") for c in range(3)], -1
    )


if __name__ == "__main__":
    build(Path(sys.argv[1]))
