"""`python -m tools.build.prints DATA` made models/prints/.

Released model files hold prints that were taken with those two files, so `make models` leaves
them as they are. With new ones, such a model would know only exact copies of its photos.
"""

import sys
from pathlib import Path

import ndonnx as xp
import numpy as np
import onnx
from scipy.linalg import eigh

from rosacea.anatomy import template
from rosacea.core.paths import COMPOSITES, PRINTS
from rosacea.core.workspace import Workspace, one_blas_thread
from rosacea.datasets.synthetic import changes
from rosacea.photos import decoding, prints
from tools.graph import locate
from tools.graph.tracing import compact

SETS = ("open/fairface*/*", "open/london/*/*", "open/portraits/*", "paper/train/*/*")
PLAIN = np.eye(prints.SIDE**2 // 2, dtype=np.float32)


def with_a_copy(file: Path) -> list[prints.Print]:
    random = np.random.default_rng(list(file.name.encode()))
    pixels = decoding.decode(file, 512)
    left, top, right, bottom = (random.uniform(-0.08, 0.12, 4).clip(0) * len(pixels)).astype(int)
    copy = changes.moved(random.uniform(0.5, 1.1), tilt=random.normal(0, 8))(pixels)
    copy = copy[top : -bottom or None, left : -right or None][:, :: random.choice([1, -1])]
    copy = changes.compressed(int(random.integers(50, 95)))(np.ascontiguousarray(copy))
    return [prints.of(decoding.Original(each), PLAIN) for each in (pixels, copy)]


def main(root: Path) -> None:
    """The basis has the directions in which faces differ most, against a face and its copy."""
    photo = xp.argument(shape=("height", "width", 3), dtype=xp.uint8)
    finder = compact(xp.build({"photo": photo}, locate.place(photo, template.points())))
    PRINTS.mkdir(exist_ok=True)
    onnx.save(finder, PRINTS / "finder.onnx")
    np.save(PRINTS / "basis.npy", PLAIN)
    files = [file for pattern in SETS for file in sorted(root.glob(pattern))]
    with one_blas_thread():
        pairs = [*Workspace().map("", with_a_copy, files)]
    faces, copies = np.array(
        [[a.vectors[0], b.vectors[0]] for a, b in pairs if a.has_face and b.has_face], float
    ).transpose(1, 0, 2)
    # What blends of many faces have in common tells nobody apart, so it counts as noise too.
    blends = [
        prints.of(decoding.Original(f), PLAIN).vectors[0] for f in sorted(COMPOSITES.glob("*.jpg"))
    ]
    common = np.vstack(
        [np.reshape(blends, (4, 12, -1)).mean(axis=1, dtype=float), faces.mean(axis=0)]
    )
    noise = np.cov((faces - copies).T)
    noise += 0.3 * noise.diagonal().mean() * PLAIN + common.T @ common
    values, vectors = eigh(np.cov(faces.T), noise)
    basis = (vectors / np.sqrt(values))[:, : -prints.LENGTH - 1 : -1]
    np.save(PRINTS / "basis.npy", basis.astype(np.float16))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
