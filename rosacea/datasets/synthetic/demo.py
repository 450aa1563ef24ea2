"""The demo set: composite faces, with and without simulated redness."""

import json
from functools import cache

import numpy as np

from rosacea.core.paths import COMPOSITES
from rosacea.core.results import CLASSES
from rosacea.core.workspace import Workspace
from rosacea.datasets import loading
from rosacea.datasets.choices import Choices
from rosacea.datasets.dataset import Case, Dataset, digest
from rosacea.datasets.synthetic import changes, paint
from rosacea.photos import decoding, encoding

NAME = "the demo set"
# The two middle grades overlap once light and skin vary, so that there are errors to look at.
GRADES = {"none": (0, 0), "trace": (0, 0.22), "mild": (1, 0.38), "marked": (1, 0.8)}


@cache
def demo() -> Dataset:
    index = json.loads((COMPOSITES / "index.json").read_text(encoding="utf-8"))
    random = np.random.default_rng(0)
    draw, cases = random.uniform, []
    for person, tone in index["tones"].items():
        face = decoding.decode(COMPOSITES / f"{person}.jpg")
        pattern = paint.rosacea_pattern(int(random.integers(2**31)))
        amount = paint.onto(pattern, np.array(index["landmarks"]) * len(face), face.shape)
        for grade, (label, strength) in GRADES.items():
            pixels = paint.redden(face, amount * (strength * draw(0.6, 1.4)))
            pixels = changes.lit(*draw(0.7, 1.1) * draw(0.92, 1.08, 3))(pixels)
            pixels = changes.moved(draw(1, 1.15), draw(-0.03, 0.03), draw(-5, 5))(pixels)
            content = encoding.encode(pixels)
            name, groups = (
                f"{CLASSES[label]}/{person}-{grade}.jpg",
                {"skin tone": tone, "redness": grade},
            )
            cases.append(Case(name, content, digest(content), label, "", person, groups))
    cases = loading.split(sorted(cases, key=lambda case: case.name))
    return Dataset(NAME, tuple(cases), synthetic=True)


def relabelled(choices: Choices, workspace: Workspace) -> Dataset:
    """The demo photos as a table lists them, such as a run's labels.csv."""
    files = {case.name: case.photo for case in demo().cases if isinstance(case.photo, bytes)}
    return loading.assemble(NAME, files, workspace, choices, synthetic=True)
