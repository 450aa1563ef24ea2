"""The demo set: composite faces, with and without simulated redness."""

import json
from functools import cache
from itertools import chain

import numpy as np

from rosacea.core.paths import COMPOSITES
from rosacea.core.results import CLASSES
from rosacea.core.workspace import Workspace
from rosacea.datasets import folds
from rosacea.datasets.dataset import Case, Dataset, digest
from rosacea.datasets.synthetic import changes, paint
from rosacea.datasets.synthetic.changes import Change
from rosacea.photos import decoding, encoding

NAME = "the demo set"
# The two middle grades overlap once light and skin vary, so that there are errors to look at.
GRADES = {"none": (0, 0), "trace": (0, 0.22), "mild": (1, 0.38), "marked": (1, 0.8)}


@cache
def demo() -> Dataset:
    index = json.loads((COMPOSITES / "index.json").read_text(encoding="utf-8"))
    random = np.random.default_rng(0)
    draw = random.uniform

    def plan(person: str) -> tuple[str, int, list[tuple[float, Change, Change]]]:
        """The seed of the person's pattern, and each grade's strength, light and place."""
        return (
            person,
            int(random.integers(2**31)),
            [
                (
                    strength * draw(0.6, 1.4),
                    changes.lit(*draw(0.7, 1.1) * draw(0.92, 1.08, 3)),
                    changes.moved(draw(1, 1.15), draw(-0.03, 0.03), draw(-5, 5)),
                )
                for _, strength in GRADES.values()
            ],
        )

    def cases_of(person: str, seed: int, looks: list[tuple[float, Change, Change]]) -> list[Case]:
        face, cases = decoding.decode(COMPOSITES / f"{person}.jpg"), []
        landmarks = np.array(index["landmarks"]) * len(face)
        amount = paint.onto(paint.rosacea_pattern(seed), landmarks, face.shape)
        for (grade, (label, _)), (strength, light, move) in zip(GRADES.items(), looks, strict=True):
            content = encoding.encode(move(light(paint.redden(face, amount * strength))))
            name = f"{CLASSES[label]}/{person}-{grade}.jpg"
            groups = {"skin tone": index["tones"][person], "redness": grade}
            cases.append(Case(name, content, digest(content), label, "", person, groups))
        return cases

    plans = [plan(person) for person in index["tones"]]
    drawn = Workspace().map("Drawing", lambda planned: cases_of(*planned), plans)
    cases = sorted(chain.from_iterable(drawn), key=lambda case: case.name)
    return Dataset(NAME, tuple(folds.split(cases)), synthetic=True)
