"""A small face in a large file is judged on the file's own pixels."""

from contextlib import contextmanager

import numpy as np
import pytest

import rosacea
from rosacea import Outcome, Reason, Workspace
from rosacea.modelfile import stored
from tests.makers import in_scene, oriented, saved


@pytest.mark.parametrize(
    ("width", "size"),
    [
        (110, (4000, 3000)),
        (260, (4000, 3000)),
        (170, (1922, 1400)),
        (110, (1920, 1080)),
        (110, (8160, 6120)),
    ],
)
def test_it_gets_the_result_of_its_own_pixels(width, size, red):
    scene, head = in_scene(red, width, size)
    result, alone = rosacea.check(saved(scene, "JPEG", quality=97)), rosacea.check(head)
    assert result.outcome == Outcome.RESEMBLES_ROSACEA
    assert result.score == pytest.approx(alone.score, abs=0.04)


@pytest.mark.parametrize(("kind", "orientation"), [("PNG", 1), *(("JPEG", n) for n in range(2, 9))])
def test_the_part_is_found_in_every_orientation(kind, orientation, red):
    scene, head = in_scene(red, 160, (2000, 1400))
    pixels, exif = oriented(scene, orientation)
    face = rosacea.check(saved(pixels, kind, exif=exif, quality=95)).face
    assert np.abs(2 * face.landmarks - stored.shipped().landmarks(head) - [285, 350]).mean() < 2


def test_a_face_that_is_small_in_the_file_too_is_still_refused(red):
    assert (
        rosacea.check(saved(in_scene(red, 75, (2000, 1400))[0], "JPEG")).reason
        == Reason.FACE_TOO_SMALL
    )


def test_two_small_faces_are_not_taken_for_one(red):
    scene, _ = in_scene(red, 130, (4000, 3000))
    assert (
        rosacea.check(saved(np.minimum(scene, scene[:, ::-1]), "JPEG")).reason
        == Reason.SEVERAL_FACES
    )


def test_only_a_closer_look_asks_for_memory(red):
    asked = []

    @contextmanager
    def room(size):
        yield asked.append(size)

    for width in (1000, 260):
        stored.shipped().check(
            saved(in_scene(red, width, (4000, 3000))[0], "JPEG"), Workspace(reserved=room)
        )
    assert asked == [4.5 * 12e6]
