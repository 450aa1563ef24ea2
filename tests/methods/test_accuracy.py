"""The shipped model on real faces that it was not fitted to. The model card has the figures."""

from collections import Counter

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import rosacea
from rosacea import Outcome, Reason, Workspace
from rosacea.core.paths import SHIPPED_MODEL
from rosacea.datasets.synthetic.changes import CHANGES
from rosacea.photos import decoding
from tests.makers import saved, write_files
from tools.build.data import read
from tools.build.variations.confounds import TURNS

NORMAL, UNCLEAR, ROSACEA, UNUSABLE = Outcome


def outcomes(photos):
    return np.array(
        list(Workspace().map("", lambda each: rosacea.check(each).outcome, list(photos)))
    )


def test_the_public_figures_are_those_of_the_untouched_photos(data):
    sets, evidence = read(data), rosacea.load(SHIPPED_MODEL).card.evidence
    cases = sets["paper/test/normal"] + sets["fairface, set aside"]
    found = Counter(outcomes(case.photo for case in cases))
    assert [found[outcome] for outcome in Outcome] == pytest.approx(evidence["ordinary"], abs=2)
    assert sum(evidence["ordinary"]) == len(cases)


@pytest.mark.parametrize("method", ["screening", LogisticRegression(max_iter=1000)])
def test_what_taught_the_network_is_seen_by_every_model_that_uses_it(method, data, tmp_path):
    """Saved again, so that only its print is known. The paper's val split taught nothing."""
    model = rosacea.train("demo", method)
    files = {
        f"{name}/{split}{n}.png": saved(decoding.decode(file), "PNG")
        for split in ("train", "val")
        for name in ("normal", "rosacea")
        for n, file in enumerate(sorted((data / "paper" / split / name).iterdir())[:3])
    }
    found = rosacea.evaluate(model, write_files(tmp_path, files), "all")
    assert (found.skipped.taught, {case.name.split("/")[1][:3] for case in found.cases}) == (
        6,
        {"val"},
    )


def test_photos_that_taught_the_network_are_no_evidence_for_a_model(data):
    def evidence(split):
        names = ("normal", "rosacea")
        files = {f: n for n in names for f in sorted((data / "paper" / split / n).iterdir())[:8]}
        return rosacea.train(files).full_card().evidence

    assert (evidence("train"), sum(map(sum, evidence("val").values()))) == ({}, 16)


def test_rosacea_is_flagged_and_bare_faces_are_cleared(data):
    """These are in the fit, so this catches only a broken model."""
    assert Counter(outcomes((data / "dev/rosacea").iterdir())) == {ROSACEA: 28}
    assert Counter(outcomes((data / "dev/bare-faces").iterdir()))[NORMAL] >= 43


def test_front_selfies_are_judged_and_parts_of_faces_are_not(data):
    assert np.mean(outcomes(data.glob("dev/selfies/*front*")) != UNUSABLE) >= 0.9
    assert set(outcomes((data / "dev/close-ups").iterdir())) == {UNUSABLE}
    assert set(outcomes((data / "dev/unfit").iterdir())) <= {UNUSABLE, UNCLEAR}
    assert rosacea.check(data / "dev/unfit/collage.jpg").reason == Reason.SEVERAL_FACES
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
