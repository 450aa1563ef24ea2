"""Which photos are the same: one picture, or one person.

Splitting, the gate before every figure, and `health` all read what `linked` finds here.
Prints name the likely copies, and laying one photo exactly over the other decides.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from PIL import Image

from rosacea.core.workspace import Workspace, one_blas_thread
from rosacea.datasets.dataset import Case
from rosacea.photos import decoding, prints
from rosacea.photos.prints import Place, blurred

WORTH_A_LOOK = ((0.4, 0.6), (0.8, 0.9))
"""For prints of the face, then of the frame: the correlation from which two photos are compared
if they stand out from all others, and from which they always are."""
STANDS_OUT = 0.15
SIDE = 128
STEPS = (2.5, 2.5, 1.2, 1.2, 1)
"""The blur at each step of the fit, in pixels: coarse first, so that it can start a little off."""
SAME_DETAIL, SAME_DETAIL_IF_ALIKE = 0.93, 0.87
"""What the fine detail of a copy reaches: in any case, and where its print is very alike too.

Strangers stay under 0.7. Blends that share most of their faces reach 0.91, with weak prints.
"""
_CORNERS = np.hypot(*np.indices((SIDE, SIDE)) / SIDE - 0.5) > 0.5
_MIRROR = np.array([[-1, 0, 0], [0, 1, 0], [1, 0, 1]])
_ROBOFLOW = re.compile(r"([^/]*)\.rf\.[0-9a-f]{32}\.\w+$")
"""Roboflow's augmented copies of a photo differ only in this ending."""
Pairs = list[tuple[int, int]]


def linked(cases: Sequence[Case], workspace: Workspace) -> list[Case]:
    """Give copies one `picture`, and one `person` to all that share a name or a picture.

    A person is the first of their names, or of their digests, so linking again changes nothing.
    """
    digests = [case.digest for case in cases]
    pairs = _repeats(digests) + _same_pictures(cases, workspace)
    pairs += _repeats(
        (case.label, name[1]) if (name := _ROBOFLOW.search(case.name)) else case for case in cases
    )
    pictures = _first_of_each(digests, pairs)
    pairs += _repeats(_name_parts(case.person) or case for case in cases)
    people = _first_of_each([(not c.person, c.person or c.digest) for c in cases], pairs)
    return [
        replace(case, picture=picture, person=person)
        for case, picture, (_, person) in zip(cases, pictures, people, strict=True)
    ]


def _name_parts(name: str) -> tuple[str, ...]:
    """One for "P-007" and "p7", and one for "007" and a spreadsheet's "7.0"."""
    name = re.sub(r"(?<=\d)[.,]00?$", "", name.casefold())
    # A long number may be typed in groups of digits, or not.
    name = (
        re.sub(r"(?<=\d)[\s.,/-]+(?=\d{3})", "", name) if len(re.findall(r"\d", name)) > 5 else name
    )
    parts = re.findall(r"\d+|[^\W\d_]+", name)
    return tuple(part.lstrip("0") for part in parts) or tuple(name)


def _repeats(keys: Iterable[Hashable]) -> Pairs:
    first: dict[Hashable, int] = {}
    return [(first[key], i) for i, key in enumerate(keys) if first.setdefault(key, i) != i]


def _first_of_each(keys: list, pairs: Pairs) -> list:
    """For each key, the least of those that the pairs connect it to."""
    parents = list(range(len(keys)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    for pair in pairs:
        first, second = sorted(map(root, pair), key=keys.__getitem__)
        parents[second] = first
    return [keys[root(index)] for index in range(len(keys))]


def _same_pictures(cases: Sequence[Case], workspace: Workspace) -> Pairs:
    """The pairs that are one picture."""
    # In order of content, so that no name and no order of the files changes what is found.
    by_digest = {case.digest: (n, case.print) for n, case in enumerate(cases) if case.print}
    ordered = [by_digest[digest] for digest in sorted(by_digest)]
    likely: dict[tuple[int, int], list[int]] = {}
    for part, limits in enumerate(WORTH_A_LOOK):
        for a, b in nearest(np.array([each.vectors[part] for _, each in ordered]), *limits):
            likely.setdefault((ordered[a][0], ordered[b][0]), []).append(part)
    known = workspace.cache.setdefault(_compared, {})

    def compare(pair: tuple[int, int]) -> bool:
        first, second = (cases[index] for index in pair)
        if (key := (first.digest, second.digest)) not in known:
            known[key] = _compared(first, second, likely[pair])
        return known[key]

    with one_blas_thread():
        return list(compress(likely, workspace.map("Comparing copies", compare, [*likely])))


def nearest(vectors: np.ndarray, low: float, high: float) -> Iterator[tuple[int, int]]:
    """For each row, up to two earlier ones that are much more like it than the third is."""
    vectors = vectors.astype(np.float32)
    for start in range(0, len(vectors), step := 256):
        block = vectors[start : start + step] @ vectors[: start + step].T
        block[:, start:] = np.tril(block[:, start:], -1)
        for row in np.flatnonzero(block.max(axis=1) > low).tolist():
            alike = np.pad(block[row], (0, 1))
            *best, third = np.argpartition(-alike, 2)[:3].tolist()
            least = np.clip(alike[third] + STANDS_OUT, low, high)
            yield from ((earlier, start + row) for earlier in best if alike[earlier] > least)


def _compared(first: Case, second: Case, parts: list[int]) -> bool:
    """Whether they are one picture. `parts` says which of their prints are alike."""
    ours, theirs = first.print, second.print
    assert ours and theirs
    # Only the face counts where there is one, since strangers can share a layout or a studio.
    region = 0 if ours.has_face else 1
    place = ours.places[region]
    alike = float(ours.vectors[region] @ theirs.vectors[region]) > WORTH_A_LOOK[region][1]
    least = SAME_DETAIL_IF_ALIKE if alike else SAME_DETAIL
    target = np.asarray(prints.sampled(_grey(first, place), place, SIDE))
    for part in parts:
        relative = _square(place) @ np.linalg.inv(_square(ours.places[part]))
        starts = [relative @ turn @ theirs.places[part] for turn in (np.eye(3), _MIRROR)]
        moving = _grey(second, starts[0])
        if any(_likeness(target, moving, start) > least for start in starts):
            return True
    return False


def _square(place: Place) -> np.ndarray:
    return np.c_[place, [0, 0, 1]]


def _grey(case: Case, place: Place) -> Image.Image:
    """The photo, at a size at which the place is about `SIDE` pixels across."""
    pixels = decoding.decode(case.photo, int(2 * SIDE / np.hypot(*place[:2].T).min()))
    return prints.reduced(Image.fromarray(pixels).convert("L"), place, SIDE).convert("F")


def _likeness(target: np.ndarray, moving: Image.Image, place: Place) -> float:
    """The correlation of fine detail between `target`, and a place in `moving`.

    The place is refined by the method of Lucas and Kanade (1981), so a copy reaches nearly 1.
    """
    y, x = (np.indices((SIDE, SIDE), np.float32).reshape(2, -1) + 0.5) / SIDE
    basis = np.stack([x, y, np.ones_like(x)])
    for blur in STEPS:
        a, b, shared = _detail(
            target, np.asarray(prints.sampled(moving, place, SIDE)), blur, 3 * blur
        )
        if blur < STEPS[0] and (a * b).mean() < 0.8:
            return 0
        slopes = (np.gradient(a)[::-1] * shared).reshape(2, -1) * SIDE
        terms = (basis[:, None] * slopes).reshape(6, -1)
        step = np.linalg.lstsq(terms @ terms.T, terms @ (a - b).ravel())[0].reshape(3, 2)
        place = place + step @ place[:2]

    a, b, shared = _detail(target, np.asarray(prints.sampled(moving, place, SIDE)), 0.8, 1.6)
    # Strong edges, which any two faces share, would otherwise outweigh the grain of the skin.
    a, b = (each / np.sqrt(blurred(each**2, 4) + 0.05) for each in (a, b))
    correlation = (a * b).sum() / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-9)
    return float(correlation) if shared.mean() > 0.25 else 0.0


def _detail(a: np.ndarray, b: np.ndarray, fine: float, coarse: float) -> tuple[np.ndarray, ...]:
    """Both pictures' detail between two blurs, at one strength, and where both have pixels."""
    # In the corners, and near the edge of one, the other may have a border.
    shared = blurred(np.isnan(a + b) | _CORNERS, 2) < 0.02
    covered = {sigma: blurred(shared, sigma) + 1e-6 for sigma in (fine, coarse)}
    bands = []
    for picture in (np.where(shared, each, 0) for each in (a, b)):
        sharp, soft = (blurred(picture, sigma) / covered[sigma] for sigma in (fine, coarse))
        bands.append((sharp - soft) * shared)
    return *(band / (band.std() + 1e-6) for band in bands), shared
