"""The shipped model and retrained ones, on composite faces."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

import rosacea
from rosacea import Outcome, Reason, RosaceaError, Workspace
from rosacea.anatomy import layout
from rosacea.anatomy.layout import Feature
from rosacea.core.paths import COMPOSITES, EXAMPLES
from rosacea.datasets.dataset import labels_of
from rosacea.datasets.synthetic import changes, paint
from rosacea.datasets.synthetic.demo import demo
from rosacea.methods.screening import Screening
from rosacea.modelfile import stored
from rosacea.photos import decoding
from tests import makers
from tests.makers import dataset, noise, resized, write_files
from tools.build.variations import confounds, redness

SAME_FACE = changes.CHANGES | confounds.TURNS


def landmarks(pixels):
    return stored.shipped().landmarks(pixels)


def at_width(pixels, width):
    return resized(pixels, round(len(pixels) * width / np.ptp(landmarks(pixels)[:, 0])))


def masked(pixels, colour):
    points, covered = landmarks(pixels).astype(int), pixels.copy()
    covered[points[195, 1] : points[152, 1], points[234, 0] : points[454, 0]] = colour
    return covered


def on_canvas(pixels, width, height):
    return np.pad(
        pixels,
        ((40, height - len(pixels) - 40), (60, width - len(pixels) - 60), (0, 0)),
        constant_values=200,
    )


@pytest.fixture(scope="module")
def workspace():
    return Workspace()


@pytest.fixture(scope="module")
def retrained(workspace):
    return rosacea.train(demo(), workspace=workspace)


@pytest.mark.parametrize(("name", "outcome"), [("clear", 0), ("red", 2), ("red-dark", 2)])
def test_the_examples_and_their_exact_explanations(name, outcome):
    result = rosacea.check(EXAMPLES / f"{name}.jpg")
    assert result.outcome == outcome
    assert (result.similarity.rosacea > result.similarity.normal) == (outcome == 2)
    assert sum(result.contributions.values()) == pytest.approx(result.score, abs=1e-5)
    by_region = (layout.pools() > 0) @ result.face.place_shares.ravel()
    assert [*by_region, 0] == pytest.approx([*result.contributions.values()], abs=1e-5)


def test_the_explanation_points_at_the_region_that_was_reddened(clear):
    spots = paint.rosacea_pattern(0) * (paint.template.regions(paint.SIDE) == 2)
    after = rosacea.check(paint.redden(clear, paint.onto(spots, landmarks(clear), clear.shape)))
    before = rosacea.check(clear).contributions
    assert max(before, key=lambda region: after.contributions[region] - before[region]) == "cheeks"


@pytest.mark.parametrize("side", [slice(0, 4), slice(5, 9)])
def test_the_map_points_at_the_cheek_that_was_reddened(side, clear):
    half = (np.arange(paint.SIDE) < paint.SIDE // 2) == (side.start == 0)
    flush = paint.rosacea_pattern(0) * (paint.template.regions(paint.SIDE) == 2) * half
    red = paint.redden(clear, paint.onto(flush, landmarks(clear), clear.shape))
    shares = rosacea.check(red).face.place_shares
    row, column = np.unravel_index(shares.argmax(), shares.shape)
    assert (row in range(2, 5), column in range(9)[side]) == (True, True)


@pytest.mark.parametrize("change", SAME_FACE)
def test_the_same_face_keeps_its_outcome(change, clear, red):
    changed = (np.ascontiguousarray(SAME_FACE[change](pixels)) for pixels in (clear, red))
    assert [rosacea.check(pixels).outcome for pixels in changed] == [0, 2]


@pytest.mark.parametrize("name", confounds.CONFOUNDS)
def test_eye_covers_watermarks_and_age_change_nothing(name, clear, red):
    assert [
        rosacea.check(confounds.CONFOUNDS[name](p, landmarks(p), np.random.default_rng(0))).outcome
        for p in (clear, red)
    ] == [0, 2]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda p: noise(0, 400), Reason.NO_FACE),
        (lambda p: p[:1, :1], Reason.NO_FACE),
        (lambda p: p[:, :275], Reason.PARTIAL_FACE),
        (lambda p: np.hstack([p, p]), Reason.SEVERAL_FACES),
        (lambda p: p[245:], Reason.PARTIAL_FACE),
        (
            lambda p: np.hstack([p[:, :256], changes.lit(0.6, 0.7, 0.7)(p)[:, 256:]]),
            Reason.SEVERAL_FACES,
        ),
        (lambda p: np.vstack([p[:310], changes.lit(0.6, 0.7, 0.7)(p)[310:]]), Reason.SEVERAL_FACES),
        (lambda p: at_width(p, 78), Reason.FACE_TOO_SMALL),
        (changes.filtered(ImageFilter.GaussianBlur(5)), Reason.BLURRED),
        (changes.lit(0.03), Reason.TOO_DARK),
        (changes.lit(3), Reason.OVEREXPOSED),
        (changes.saturated(0), Reason.NO_COLOUR),
        (
            lambda p: np.asarray(
                ImageOps.colorize(Image.fromarray(p).convert("L"), "#20100a", "#ffe8c0")
            ),
            Reason.NO_COLOUR,
        ),
        (lambda p: masked(p, (140, 185, 220)), Reason.SKIN_COVERED),
        (lambda p: masked(p, (235, 235, 235)), Reason.SKIN_COVERED),
        (lambda p: masked(p, (20, 20, 20)), Reason.SKIN_COVERED),
    ],
)
def test_what_cannot_be_judged_gets_its_reason(change, reason, red):
    result = rosacea.check(np.ascontiguousarray(change(red)))
    assert (result.outcome, result.reason, result.score) == (Outcome.UNUSABLE, reason, None)


@pytest.mark.parametrize(
    "change",
    [
        lambda p: at_width(p, 110),
        lambda p: on_canvas(at_width(p, 115), 1300, 900),
        lambda p: np.hstack([p, np.pad(resized(p, 200), ((0, 312), (0, 0), (0, 0)), "edge")]),
        lambda p: np.pad(p[125:425, 125:387], ((60, 60), (60, 60), (0, 0))),
        lambda p: np.where((abs(np.arange(512) - 228) < 24)[:, None, None], np.uint8(0), p),
    ],
    ids=[
        "110 px",
        "small in a large photo",
        "with a bystander",
        "in a tight frame",
        "under a long bar",
    ],
)
def test_what_can_be_judged_is(change, red):
    assert rosacea.check(change(red)).outcome == Outcome.RESEMBLES_ROSACEA


@pytest.mark.parametrize("rows", [slice(270, None), slice(294, None), slice(0, 282), slice(0, 294)])
def test_half_a_face_is_refused_even_where_landmarks_fit_it(rows):
    halves = (decoding.decode(file)[rows].copy() for file in EXAMPLES.iterdir())
    assert [rosacea.check(half).outcome for half in halves] == [Outcome.UNUSABLE] * 3


def test_a_face_that_is_barely_large_enough_is_flagged_but_not_cleared(clear, red):
    found = [rosacea.check(at_width(pixels, 99)) for pixels in (clear, red)]
    assert [(r.outcome, r.reason) for r in found] == [(1, Reason.LITTLE_DETAIL), (2, Reason.NONE)]
    assert rosacea.check(at_width(clear, 112)).outcome == Outcome.RESEMBLES_NORMAL


def test_even_redness_is_not_cleared_but_the_same_cast_is(clear):
    skin = paint.redden(clear, paint.onto(0.5 * paint.whole_skin(), landmarks(clear), clear.shape))
    assert (rosacea.check(skin).outcome, rosacea.check(skin).reason) == (
        Outcome.UNCLEAR,
        Reason.EVEN_REDNESS,
    )
    assert rosacea.check(changes.lit(*np.exp(-0.5 * paint.BLOOD))(clear)).outcome == 0


def test_a_retrained_model_is_the_same_in_memory_and_from_its_file(retrained, workspace, tmp_path):
    retrained.save(tmp_path / "model.onnx")
    loaded = rosacea.load(tmp_path / "model.onnx")
    ours, theirs = (rosacea.evaluate(m, demo(), workspace=workspace) for m in (retrained, loaded))
    assert ours.counts == theirs.counts
    assert ours.metrics["auc"].value > 0.9
    np.testing.assert_allclose(ours.scored[1], theirs.scored[1], atol=1e-4)
    a, b = (model.check(EXAMPLES / "red.jpg") for model in (retrained, loaded))
    assert a.contributions == pytest.approx(b.contributions, abs=1e-4)
    assert a.face.place_shares == pytest.approx(b.face.place_shares, abs=1e-4)
    assert np.abs(a.face.region_map.astype(int) - b.face.region_map).max() <= 1


def test_no_outcome_contradicts_the_similarities(retrained, workspace):
    low, high = retrained.card.band
    assert low < 0 < high
    for result in retrained.judge(demo().cases, workspace):
        if result.similarity and not result.reason:
            normal, rosacea_ = result.similarity
            assert result.outcome == 1 + (rosacea_ - normal > high) - (rosacea_ - normal < low)


def test_the_band_comes_from_held_out_people(workspace):
    """On labels that mean nothing, a band set on the fit itself would still give verdicts."""
    random = np.random.default_rng(0)
    shuffled = makers.edited(
        demo(), {case.name: int(random.random() < 0.5) for case in demo().cases}
    )
    folded = makers.ran(Screening(shrinkage=0.0), shuffled, workspace, folds=5).evaluation
    assert folded.counts["unclear"] > 0.75 * len(folded.cases)


def test_nearest_training_faces_share_the_redness(retrained, workspace):
    marked = [case for case in demo().split("test") if case.groups["redness"] == "marked"]
    assert np.mean([labels_of(retrained.nearest(case, workspace)) for case in marked]) > 0.8


def test_too_few_people_are_named():
    faces = [decoding.decode(case.photo) for case in demo().cases[:3]]
    with pytest.raises(RosaceaError, match="2 normal and 1 rosacea"):
        rosacea.train(dataset(faces, [0, 0, 1], ["train"] * 3))


def test_each_setting_takes_effect(retrained, workspace):
    ridged = rosacea.train(demo(), shrinkage=50.0, workspace=workspace)
    assert np.linalg.norm(ridged.fitted.whitening) < np.linalg.norm(retrained.fitted.whitening) / 3
    lenient = rosacea.train(demo(), false_alarms=0.3, workspace=workspace)
    flagged = [
        m.full_card().evidence["ordinary"][Outcome.RESEMBLES_ROSACEA] for m in (retrained, lenient)
    ]
    assert flagged[0] + 3 <= flagged[1]


def test_the_evidence_belongs_to_its_class(workspace):
    uneven = makers.edited(
        demo(), {c.name: None for c in demo().cases if c.groups["redness"] == "mild"}
    )
    card = rosacea.train(uneven, workspace=workspace).full_card()
    ordinary, rosacea_ = card.evidence["ordinary"], card.evidence["rosacea"]
    assert (sum(ordinary), sum(rosacea_)) == (66, 33)
    assert (np.argmax(ordinary), np.argmax(rosacea_)) == (
        Outcome.RESEMBLES_NORMAL,
        Outcome.RESEMBLES_ROSACEA,
    )
    assert [sum(counts) for counts in card.score_counts.values()] == [66, 33]


def test_a_further_class_gets_a_mean_in_memory_and_in_the_file(workspace, tmp_path):
    data = replace(demo(), classes=("normal", "rosacea", "mild"))
    data = makers.edited(data, {c.name: 2 for c in data.cases if c.groups["redness"] == "mild"})
    model = rosacea.train(data, workspace=workspace)
    model.save(tmp_path / "m.onnx")
    loaded = rosacea.load(tmp_path / "m.onnx")
    assert list(loaded.card.mean_faces) == loaded.card.classes == list(data.classes)
    ours, theirs = (each.check(EXAMPLES / "red.jpg").similarities for each in (model, loaded))
    assert list(ours) == list(data.classes)
    assert theirs == pytest.approx(ours, abs=1e-4)
    assert rosacea.evaluate(model, data, workspace=workspace).matrix.sum(axis=1).tolist() == [
        16,
        8,
        8,
    ]
    assert rosacea.train(data, "pca", size=8).card.photos == [66, 33]


def test_retraining_takes_its_features_from_the_model_that_it_starts_from(monkeypatch):
    class FewFeatures(stored.StoredModel):
        def run(self, pixels):
            outputs = super().run(pixels)
            return outputs | {"features": outputs["features"][:30]}

    source = FewFeatures(stored.shipped().to_onnx())
    features = [Feature(f"f{n}", "redness", [0, 1]) for n in range(30)]
    source.card = replace(source.card, features=features, regions=["left", "right"])
    monkeypatch.setattr(layout, "features", None)
    model = Screening().fit(demo(), Workspace(), source)
    assert (model.card.features, model.fitted.means.shape) == (features, (2, 30))
    [result] = model.judge(demo().cases[:1], Workspace())
    assert result.contributions == pytest.approx({"left": 0, "right": result.score})


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("a surgical mask", None),
        ("green face paint", None),
        ("posterised", Reason.NOT_SKIN),
        ("a warm lamp and daylight", Reason.MIXED_LIGHT),
        ("backlit", Reason.TOO_DARK),
        ("very noisy", Reason.NOISY),
    ],
)
def test_an_obstacle_is_refused(name, reason, red):
    result = rosacea.check(confounds.OBSTACLES[name](red, landmarks(red), np.random.default_rng(0)))
    assert (result.outcome, result.reason) == (Outcome.UNUSABLE, reason or result.reason)


@pytest.mark.parametrize("cheeks", [[50], [50, 280]])
def test_a_skin_coloured_cover_on_a_cheek_is_refused(cheeks, red):
    image, points = Image.fromarray(red), landmarks(red)
    for cheek in cheeks:
        ImageDraw.Draw(image).circle(
            points[cheek].tolist(), 42, image.getpixel(points[151].tolist())
        )
    assert rosacea.check(image).reason in (Reason.SKIN_COVERED, Reason.NOT_SKIN)


def test_a_drawing_is_refused(red):
    cartoon = Image.fromarray(red).filter(ImageFilter.ModeFilter(5)).quantize(12).convert("RGB")
    yellow = changes.lit(1.3, 1.5, 0.1)(red)
    assert [rosacea.check(each).outcome for each in (cartoon, yellow)] == [Outcome.UNUSABLE] * 2


def test_spots_are_a_lookalike_and_a_flush_is_not(clear):
    flushed = redness.flushed(1.3)(clear, landmarks(clear), np.random.default_rng(0))
    spotted = paint.redden(
        clear, paint.onto(0.6 * paint.acne_pattern(0), landmarks(clear), clear.shape)
    )
    found = [rosacea.check(pixels) for pixels in (flushed, spotted)]
    assert [(r.outcome, r.reason) for r in found] == [(2, Reason.NONE), (1, Reason.LOOKALIKE)]
    assert [max(r.to_dict()["similarity"].items(), key=lambda pair: pair[1])[0] for r in found] == [
        "rosacea",
        "lookalike",
    ]


def test_an_evaluation_says_how_many_were_named_as_another_rash(clear, red):
    spotted = paint.redden(
        clear, paint.onto(0.6 * paint.acne_pattern(0), landmarks(clear), clear.shape)
    )
    found = rosacea.evaluate(None, dataset([clear, red, spotted], [0, 1, 1], ["test"] * 3))
    matrix = next(iter(found.in_brief().values()))
    flagged = [replace(r, outcome=Outcome.RESEMBLES_ROSACEA) for r in found.results]
    assert "another rash" not in str(replace(found, results=flagged).in_brief())
    assert [(row["unclear"], row["of the unclear, another rash"]) for row in matrix] == [
        (0, 0),
        (1, 1),
    ]


def test_the_same_redness_is_flagged_on_every_tone():
    faces = [decoding.decode(file) for file in sorted(COMPOSITES.glob("*.jpg"))[::3]]
    flushed = [redness.flushed(1)(p, landmarks(p), np.random.default_rng(0)) for p in faces]
    assert {rosacea.check(pixels).outcome for pixels in flushed} == {Outcome.RESEMBLES_ROSACEA}


def test_a_folder_of_lookalikes_is_a_third_class(tmp_path):
    names = {"none": "normal", "trace": "normal", "mild": "Look-alikes", "marked": "rosacea"}
    files = {
        f"{names[c.groups['redness']]}/{n}.jpg": c.photo for n, c in enumerate(demo().cases[::3])
    }
    model = rosacea.train(write_files(tmp_path, files))
    assert (model.card.classes, model.card.photos) == (
        ["normal", "rosacea", "lookalike"],
        [32, 16, 16],
    )
    found = rosacea.evaluate(None, tmp_path).to_dict()
    assert (found["photos"], sum(found["further_classes"]["lookalike"].values())) == (48, 16)


def test_the_evidence_is_what_cross_validation_gives(retrained, workspace):
    train = replace(demo(), cases=tuple(demo().split("train")))
    ordinary, rosacea_ = makers.ran(
        Screening(), train, workspace, folds=5
    ).evaluation.matrix.tolist()
    assert retrained.full_card().evidence == {"rosacea": rosacea_, "ordinary": ordinary}
