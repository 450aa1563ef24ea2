"""Draws the faces that the network is taught on.

Real rosacea is scarce, and nearly all of it is on light skin in a clinic. So most of it is carried
onto ordinary faces of every tone. Normal skin is carried in the same ways, so that the carrying
itself says nothing.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from PIL import Image

from rosacea.core.results import NORMAL, ROSACEA
from tools.build.data import REAL_ROSACEA, STUDIO
from tools.teaching import camera, skin_changes
from tools.teaching.faces import Face
from tools.teaching.skin_changes import Skin

RASH = 2
Pool = Mapping[str, float]
"""Kinds of face, each with its share of the draws."""

ORDINARY = {"everyday": 0.44, "dark": 0.21, "studio": 0.2, "freckles": 0.04, "generated": 0.11}
SHARP = {"studio": 0.45, "generated": 0.3, "everyday": 0.2, "freckles": 0.05}
REAL = {"rosacea": 1.0}
PATIENTS = {"rosacea": 0.72, "generated rosacea": 0.28}
RASHES = {"acne": 0.65, "other rashes": 0.35}


class Lesson(NamedTuple):
    label: int
    face: Pool
    change: str = ""
    donor: Pool = SHARP


LESSONS = [
    (0.245, Lesson(NORMAL, ORDINARY)),
    (0.095, Lesson(NORMAL, ORDINARY, "graft")),
    (0.05, Lesson(NORMAL, ORDINARY, "blood")),
    # Without these three, it learns the patients' faces and the clinic's camera.
    (0.04, Lesson(NORMAL, ORDINARY, "relief", REAL)),
    (0.035, Lesson(NORMAL, REAL, "whole graft")),
    (0.015, Lesson(NORMAL, RASHES, "whole graft")),
    (0.11, Lesson(ROSACEA, PATIENTS)),
    (0.09, Lesson(ROSACEA, ORDINARY, "graft", PATIENTS)),
    (0.075, Lesson(ROSACEA, ORDINARY, "blood", PATIENTS)),
    (0.08, Lesson(ROSACEA, ORDINARY, "flush")),
    (0.06, Lesson(RASH, RASHES)),
    (0.065, Lesson(RASH, ORDINARY, "graft", RASHES)),
    (0.04, Lesson(RASH, ORDINARY, "spots")),
]


def pools(sets: Mapping[str, list[Face]]) -> dict[str, list[Face]]:
    return {
        **sets,
        "everyday": sets["fairface, taught"],
        "dark": [face for face in sets["fairface, taught"] if face.dark],
        "studio": [face for name in STUDIO for face in sets[name]],
        "generated": sets["generated normal"],
        "rosacea": [face for name in REAL_ROSACEA for face in sets[name]],
    }


def batch(
    faces: Mapping[str, list[Face]], count: int, random: Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The network's inputs and their labels, with the lessons in their shares."""
    ends = np.cumsum([share for share, _ in LESSONS])
    spread = (np.arange(count) + random.random()) / count * ends[-1]
    lessons = [LESSONS[index][1] for index in np.searchsorted(ends, spread)]
    pictures = [_drawn(lesson, faces, random) for lesson in lessons]
    return np.array(pictures, np.float32), np.array([lesson.label for lesson in lessons])


def _drawn(lesson: Lesson, faces: Mapping[str, list[Face]], random: Generator) -> np.ndarray:
    def one_of(pool: Pool) -> Face:
        kind = faces[random.choice([*pool], p=[*pool.values()])]
        return kind[int(random.integers(len(kind)))]

    def donor() -> Skin:
        image = Image.frombytes("CMYK", (skin_changes.SIDE,) * 2, one_of(lesson.donor).pixels.data)
        return Skin(np.asarray(skin_changes.moved(image, random, 0.015)))

    skin = Skin((face := one_of(lesson.face)).pixels)
    match lesson.change:
        case "graft":
            skin.light += skin_changes.grafted(skin, donor(), random.uniform(0.6, 0.95))
        case "whole graft":
            skin.light += skin_changes.grafted(skin, donor(), 1)
        case "relief":
            skin.light += skin_changes.embossed(donor())
        case "blood":
            skin.light += skin.veil() * skin_changes.transfused(skin, donor(), random)
        case "flush":
            skin.light += skin.veil() * skin_changes.flushed(random)
        case "spots":
            skin.light += skin_changes.spotted(random)
    if random.random() < 0.25:
        skin.light += skin_changes.aged(random)
    return camera.photographed(skin, face.width, random)
