"""`python -m tools.teaching.faces DATA FILE` aligns the faces that the network is taught on."""

import io
import pickle
import sys
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

import ndonnx as xp
import numpy as np
from PIL import Image

from rosacea.core import files
from rosacea.core.runtime import session
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case
from rosacea.photos import decoding
from tools.build import data
from tools.graph import quality, sampling, skin, tracing
from tools.graph.locate import locate


class Face(NamedTuple):
    pixels: np.ndarray
    """(SIDE, SIDE, 4) uint8: red, green, blue, and how surely each pixel is skin."""
    width: float
    """In its photo's pixels."""
    fold: int | None
    """The network that must not see it."""
    dark: bool


def aligned(sets: dict[str, list[Case]], names: tuple[str, ...]) -> dict[str, list[Face]]:
    """The faces whose skin shows in colour. A poor photo stays, since it teaches as well."""
    photo = xp.argument(shape=("height", "width", 3), dtype=xp.uint8)
    located = locate(photo)
    face, facing = sampling.warp(located.crop, located.landmarks)
    seen = skin.read(face, facing)
    found = quality.measures(located, sampling.extent(photo), seen)
    shows = (
        (found["presence"] > quality.SURE_PRESENCE)
        & (found["in_frame"] > quality.LEAST_IN_FRAME)
        & (found["visible"] > quality.LEAST_VISIBLE)
        & (found["colour"] > quality.LEAST_COLOUR)
        & (found["brightness"] > quality.LEAST_BRIGHTNESS)
    )
    outputs = {"shows": shows, "face": face, "weight": seen.weight, "width": found["width"]}
    graph = session(tracing.compact(xp.build({"photo": photo}, outputs)).SerializeToString())
    folds = data.fold_of_each_person(sets)

    def one(case: Case) -> Face | None:
        shows, face, weight, width = graph.run([*outputs], {"photo": decoding.decode(case.photo)})
        planes = np.dstack([*face, 255 * np.kron(weight, np.ones((2, 2)))]).round().astype(np.uint8)
        dark = case.groups.get("group") == "Black"
        return Face(planes, float(width), folds.get(case.person), dark) if shows else None

    return {name: [*filter(None, Workspace().map("", one, sets[name]))] for name in names}


def save(sets: dict[str, list[Face]], file: Path) -> None:
    """As fine JPEGs, the file is small enough to take to a machine with a GPU."""

    def packed(planes: np.ndarray) -> bytes:
        Image.fromarray(planes).save(content := io.BytesIO(), "JPEG", quality=95, subsampling=0)
        return content.getvalue()

    rows = {
        name: [(packed(f.pixels[..., :3]), packed(f.pixels[::2, ::2, 3]), *f[1:]) for f in faces]
        for name, faces in sets.items()
    }
    files.write(file, pickle.dumps(rows))


def load(file: Path, without: str) -> dict[str, list[Face]]:
    """The faces of every fold but that one."""

    def face(colours: bytes, weight: bytes, *more: Any) -> Face:
        first, second = (np.asarray(Image.open(io.BytesIO(each))) for each in (colours, weight))
        return Face(np.dstack([first, second.repeat(2, axis=0).repeat(2, axis=1)]), *more)

    return {
        name: [each for each in starmap(face, rows) if str(each.fold) != without]
        for name, rows in pickle.loads(file.read_bytes()).items()
    }


if __name__ == "__main__":
    save(aligned(data.pinned(Path(sys.argv[1])), data.TAUGHT), Path(sys.argv[2]))
