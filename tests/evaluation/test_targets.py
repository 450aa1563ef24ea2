import json

import numpy as np
import onnxruntime
import pytest

import rosacea
from rosacea import Outcome, RosaceaError
from rosacea.core.paths import ROOT
from rosacea.datasets.synthetic.demo import demo
from rosacea.modelfile import stored
from rosacea.modelfile.stored import StoredModel
from rosacea.photos import decoding, resizing
from tests.makers import dataset, noise, ran, write_files

FIXTURES = ROOT / "tests/fixtures"


MANY = dataset([noise(n, 4) for n in range(100)], [0, 1] * 50, ["train"] * 40 + ["val"] * 60)


@pytest.mark.parametrize(("kind", "figure"), [("sensitivity", "tp"), ("specificity", "tn")])
@pytest.mark.parametrize(("share", "count"), [(0.5, 15), (0.81, 25), (0.9, 27)])
def test_the_threshold_reaches_its_target_and_no_more(kind, figure, share, count):
    model = rosacea.train(MANY, "pca", size=4, **{kind: share})
    assert rosacea.evaluate(model, MANY, "val").counts[figure] == count
    assert f"right on {count} of the 30 usable" in model.card.notes[-1]


@pytest.mark.parametrize(("share", "needed"), [(0.95, "That takes 59"), (1, "No number can")])
def test_a_target_that_too_few_people_cannot_show_is_refused(share, needed):
    with pytest.raises(
        RosaceaError, match=f"has 30 people .* {needed}. These can show at most 90%"
    ):
        rosacea.train(MANY, "pca", size=4, sensitivity=share)


@pytest.fixture(scope="module")
def some_evenly_red(evenly_red):
    """20 ordinary faces in val and in test, of which 4 are evenly red."""
    plain = [decoding.decode(c.photo) for c in demo().cases if c.groups["redness"] == "none"]
    photos = [*plain[12:44], *(evenly_red[n:] for n in range(8))]
    return dataset(photos, [0] * 40, ["val", "test"] * 20)


def test_a_specificity_is_met_with_the_faces_that_are_never_cleared_or_refused(
    some_evenly_red, measured
):
    found = rosacea.evaluate(None, some_evenly_red, "val", specificity=0.75, workspace=measured)
    assert found.counts["tn"] == 15
    with pytest.raises(RosaceaError, match=r"its best is 80\.0%: 16 of the 20"):
        rosacea.with_threshold(None, some_evenly_red, specificity=0.85, workspace=measured)


def test_a_trial_threshold_a_saved_one_and_the_graph_follow_one_rule(some_evenly_red, measured):
    asked = rosacea.evaluate(None, some_evenly_red, threshold=0.9, workspace=measured)
    tried = ran(stored.shipped(), some_evenly_red, measured).at_threshold(0.9, measured)
    graph = StoredModel(rosacea.with_threshold(None, threshold=0.9).to_onnx())
    outcomes = [graph.check(case.photo).outcome for case in asked.cases]
    assert outcomes == [r.outcome for r in asked.results] == [r.outcome for r in tried.results]
    assert (asked.counts["tn"], asked.counts["unclear"]) == (16, 4)


def test_adding_photos_to_a_model_drops_its_threshold_and_says_so(measured):
    tuned = rosacea.with_threshold(None, demo(), sensitivity=0.6, workspace=measured)
    card = rosacea.train(demo(), start=StoredModel(tuned.to_onnx()), workspace=measured).card
    assert (card.threshold, card.tuned_on, card.band) == (None, [], stored.shipped().card.band)
    assert ("60%" in str(card.notes), "is dropped" in str(card.notes)) == (False, True)


@pytest.mark.parametrize("method", ["screening", "paper", "pca"])
def test_the_saved_graph_alone_obeys_it(method, measured):
    settings = {} if method == "screening" else {"size": 16}
    plain = rosacea.train(demo(), method, workspace=measured, **settings)
    model = rosacea.with_threshold(plain, demo(), sensitivity=0.2, workspace=measured)
    before, after = (
        rosacea.evaluate(m, demo(), workspace=measured).results for m in (plain, model)
    )
    assert [r.outcome for r in before] != [r.outcome for r in after]
    content = model.to_onnx()
    session, loaded = onnxruntime.InferenceSession(content), StoredModel(content)
    for case, result in zip(demo().split("test"), after, strict=True):
        pixels = decoding.decode(case.photo)
        [outcome] = session.run(
            ["outcome"], {"photo": resizing.squared(pixels, 16) if settings else pixels}
        )
        assert outcome == result.outcome == loaded.check(pixels).outcome
        assert (outcome == Outcome.RESEMBLES_ROSACEA) == (result.score > model.card.threshold)
    assert not loaded.card.evidence


@pytest.mark.parametrize("file", sorted(FIXTURES.glob("*.onnx")), ids=lambda file: file.name)
def test_a_file_of_any_format_takes_one(file):
    score = rosacea.check(FIXTURES / "face.jpg", file).score
    outcomes = [
        StoredModel(rosacea.with_threshold(file, threshold=score + step).to_onnx())
        .check(FIXTURES / "face.jpg")
        .outcome
        for step in (-1e-3, 1e-3)
    ]
    assert outcomes == [Outcome.RESEMBLES_ROSACEA, Outcome.RESEMBLES_NORMAL]


def test_an_evenly_red_face_is_still_not_cleared(evenly_red):
    assert rosacea.with_threshold(None, threshold=0.9).check(evenly_red).outcome is Outcome.UNCLEAR


def test_photos_that_chose_it_are_not_scored_again(command, tmp_path):
    folder = write_files(tmp_path / "clinic", {c.name: c.photo for c in demo().cases[::5]})
    saving = "--sensitivity", 0.3, "--save", tmp_path / "m.onnx"
    first = json.loads(command("evaluate", folder, *saving, "--json")[1])
    again = json.loads(command("evaluate", folder, "--model", tmp_path / "m.onnx", "--json")[1])
    assert first == again
    assert first["seen"] == len(rosacea.load(tmp_path / "m.onnx").card.tuned_on) > 0
    assert first["photos"] + first["seen"] + first["shared"] == 39


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"sensitivity": 95}, "a share such as 0.95"),
        ({"threshold": np.nan}, "must be a number"),
        ({"sensitivity": 0.9, "specificity": 0.9}, "not both"),
        ({}, "Give sensitivity"),
    ],
)
def test_a_wrong_target_is_named(asked, message):
    with pytest.raises(RosaceaError, match=message):
        rosacea.with_threshold(None, demo(), **asked)
