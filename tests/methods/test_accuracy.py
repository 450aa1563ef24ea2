"""The shipped model on real faces that it was not fitted to. The model card has the figures."""

from collections import Counter

import numpy as np
import pytest

import rosacea
from rosacea import Outcome, Reason, Workspace
from rosacea.build.report import TURNS
from rosacea.datasets.synthetic.changes import CHANGES
from rosacea.photos import decoding

NORMAL, UNCLEAR, ROSACEA, UNUSABLE = Outcome


def outcomes(photos):
    return np.array(
        list(Workspace().map("", lambda each: rosacea.check(each).outcome, list(photos)))
    )


def test_rosacea_is_flagged(data):
    found = Counter(outcomes((data / "dev/rosacea").iterdir()))
    assert found[ROSACEA] >= 25
    assert found[NORMAL] == 0


def test_bare_faces_are_cleared(data):
    found = Counter(outcomes((data / "dev/bare-faces").iterdir()))
    assert found[ROSACEA] <= 5
    assert found[UNCLEAR] + found[UNUSABLE] <= 7


def test_front_selfies_are_judged_and_parts_of_faces_are_not(data):
    assert np.mean(outcomes(data.glob("dev/selfies/*front*")) != UNUSABLE) >= 0.85
    assert set(outcomes((data / "dev/close-ups").iterdir())) == {UNUSABLE}
    assert rosacea.check(data / "dev/selfies/redness_20_left_side.jpg").reason == Reason.TURNED_AWAY


@pytest.fixture(scope="module")
def faces(data):
    files = [
        *(data / "dev/rosacea").iterdir(),
        *(data / "dev/bare-faces").iterdir(),
        *data.glob("dev/selfies/*front*"),
    ]
    photos = [decoding.decode(file) for file in files]
    return photos, outcomes(photos)


@pytest.mark.parametrize(
    "name",
    [
        "nearer",
        "farther",
        "tilted 15°",
        "mirrored",
        "on its side",
        "warm light",
        "pink light",
        "dim",
        "25% more saturation",
        "25% more contrast",
    ],
)
def test_the_same_face_gives_the_same_answer(name, faces):
    photos, before = faces
    after = outcomes(np.ascontiguousarray((CHANGES | TURNS)[name](pixels)) for pixels in photos)
    assert np.mean((before != UNCLEAR) & (before + after == ROSACEA)) <= 0.02
    assert np.mean(before != after) <= 0.12
