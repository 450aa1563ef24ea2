"""The fast pixel methods against direct ones, and against the paper's tables."""

import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rosacea
from rosacea import RosaceaError, Workspace
from rosacea.methods.catalogue import method
from rosacea.methods.pixels import store
from rosacea.photos import decoding
from tests import makers
from tests.makers import dataset, noise


def made(count, size, seed=0, repeats=0):
    """`count` training photos, some of them repeated, and 12 to test."""
    photos = [noise([seed, n], size) for n in range(count + 12)]
    photos[count - repeats : count] = photos[:1] * repeats
    labels = np.arange(count + 12) % 2
    x = np.reshape(photos, (count + 12, -1)).astype(float)
    return (
        dataset(photos, labels, ["train"] * count + ["test"] * 12),
        x[:count],
        labels[:count],
        x[count:],
    )


def direct(x, labels, tests, components=None, shrinkage=0):
    """Algorithm 1 with the covariance and W written out."""
    variances, vectors = np.linalg.eigh(np.cov(x.T))
    kept = np.flatnonzero(variances > 1e-9 * variances.max())[::-1][:components]
    variances = (1 - shrinkage) * variances[kept] + shrinkage * variances[kept].mean()
    w = vectors[:, kept] / np.sqrt(variances)
    means = [x[labels == label].mean(axis=0) @ w for label in (0, 1)]
    return [[z @ m / np.linalg.norm(z) / np.linalg.norm(m) for m in means] for z in tests @ w]


def similarities(model, data, **options):
    return np.array([r.similarity for r in model.judge(data.split("test"), Workspace(**options))])


@given(
    st.integers(4, 70),
    st.sampled_from([4, 7]),
    st.integers(0, 2),
    st.integers(0, 99),
    st.booleans(),
)
def test_paper_matches_the_direct_algorithm(count, size, repeats, seed, single_use):
    data, x, labels, tests = made(count, size, seed, repeats)
    found = similarities(rosacea.train(data, "paper", size=size), data, single_use=single_use)
    np.testing.assert_allclose(found, direct(x, labels, tests), atol=1e-7)


@pytest.mark.parametrize("count", [2, 20, 300])
@pytest.mark.parametrize(("components", "shrinkage"), [(5, 0), (0, 0.3)])
def test_paper_settings(count, components, shrinkage):
    data, x, labels, tests = made(count, 5)
    model = rosacea.train(data, "paper", size=5, components=components, shrinkage=shrinkage)
    np.testing.assert_allclose(
        similarities(model, data),
        direct(x, labels, tests, components or None, shrinkage),
        atol=1e-7,
    )


@pytest.mark.parametrize(("count", "size"), [(40, 12), (90, 4)])
@pytest.mark.parametrize(
    ("name", "settings", "steps"),
    [
        ("knn-l1", {}, [StandardScaler(), KNeighborsClassifier(3, p=1)]),
        ("knn-l2", {}, [StandardScaler(), KNeighborsClassifier(5)]),
        ("knn-cosine", {}, [StandardScaler(), KNeighborsClassifier(3, metric="cosine")]),
        ("knn-pca", {"components": 9}, [PCA(9, svd_solver="full"), KNeighborsClassifier(3)]),
        ("pca", {}, [PCA(10, svd_solver="full"), NearestCentroid()]),
    ],
)
def test_baselines_match_scikit_learn(count, size, name, settings, steps):
    data, x, labels, tests = made(count, size)
    model = rosacea.train(data, name, size=size, **settings)
    expected = (2 * make_pipeline(*steps).fit(x, labels).predict(tests)).tolist()
    assert [r.outcome for r in rosacea.evaluate(model, data).results] == expected
    assert [model.check(case.photo).outcome for case in data.split("test")] == expected
    assert [model.judge([c], Workspace())[0].outcome for c in data.split("test")] == expected


def test_class_pca_matches_a_direct_svd():
    data, x, labels, tests = made(30, 6)
    distances = []
    for label in (0, 1):
        first = x[labels == label][:10]
        basis = np.linalg.svd(first, full_matrices=False)[2][:4]
        distances.append(np.linalg.norm((tests - first.mean(axis=0)) @ basis.T, axis=1))
    model = rosacea.train(data, "class-pca", size=6, components=4, per_class=10)
    scores = [result.score for result in rosacea.evaluate(model, data).results]
    np.testing.assert_allclose(scores, distances[0] - distances[1], atol=1e-6)


@pytest.mark.parametrize("signed", [False, store._signed_is_exact()])
def test_products_are_exact_at_the_extremes(signed, monkeypatch):
    monkeypatch.setattr(store, "_signed_is_exact", lambda: signed)
    rows = np.random.default_rng(0).choice(np.uint8([0, 1, 254, 255]), (7, 70000))
    rows[0], rows[1] = 255, 0
    assert np.array_equal(store.products(rows, rows[:4]), rows.astype(int) @ rows[:4].T)


def test_relabelling_and_folds_make_no_second_pass_over_the_pixels(monkeypatch):
    data, workspace = made(30, 8)[0], Workspace()
    first = makers.ran(method("paper", size=8), data, workspace)
    monkeypatch.setattr(decoding, "decode", None)
    monkeypatch.setattr(store, "_multiply", None)
    edited = makers.ran(
        method("paper", size=8), makers.edited(data, {"0000": 1, "0001": None}), workspace
    )
    assert edited.model.card.photos == [14, 15] != first.model.card.photos
    assert (
        len(makers.ran(method("paper", size=8), data, workspace, folds=5).evaluation.results) == 30
    )


def test_a_set_too_large_is_refused_with_a_size_that_fits():
    data = made(30, 8)[0]
    with pytest.raises(RosaceaError, match=r"Size (\d+) would fit") as error:
        rosacea.train(data, "paper", workspace=Workspace(memory=10**6))
    size = int(str(error.value).split()[-3])
    assert rosacea.train(
        data, "paper", workspace=Workspace(memory=10**6), size=size
    ).card.photos == [15, 15]


def test_identical_photos_and_a_missing_class_are_named():
    with pytest.raises(RosaceaError, match="all the same"):
        rosacea.train(dataset([noise(0)] * 4, [0, 1] * 2, ["train"] * 4), "paper", size=16)
    with pytest.raises(RosaceaError, match="no usable rosacea photo"):
        rosacea.train(dataset([noise(0), noise(1)], [0, 0], ["train"] * 2), "paper", size=16)


@pytest.mark.parametrize("name", ["paper", "pca"])
def test_a_saved_pixel_model_keeps_its_decisions(name, tmp_path):
    data = made(30, 9)[0]
    trained = rosacea.train(data, name, size=9)
    trained.save(tmp_path / "model.onnx")
    before, after = (rosacea.evaluate(m, data).results for m in (trained, tmp_path / "model.onnx"))
    assert [r.outcome for r in after] == [r.outcome for r in before]
    assert [r.ratio or 0 for r in after] == pytest.approx([r.ratio or 0 for r in before], rel=1e-5)
    assert [r.score for r in after] == pytest.approx([r.score for r in before], rel=1e-4, abs=1e-6)
    assert {r.similarity for r in after} == {None}


def test_compare_gives_the_papers_tables(data, command, tmp_path):
    code, out, _ = command("compare", data / "paper", "--json", "-o", tmp_path)
    counts = {
        name: [(s["tp"], s["fp"]) for s in splits.values()]
        for name, splits in json.loads(out).items()
    }
    assert counts.pop("screening")
    assert (code, counts) == (0, {
        "paper": [(50, 0), (48, 0)],
        "knn-l1": [(50, 1), (44, 2)],
        "knn-l2": [(50, 1), (44, 5)],
        "knn-cosine": [(50, 0), (40, 1)],
        "knn-pca": [(50, 1), (41, 2)],
        "pca": [(49, 3), (42, 6)],
        "class-pca": [(48, 14), (44, 15)],
    })  # fmt: skip
    assert {file.name for file in tmp_path.iterdir()} == {
        "tables.md",
        "tables.csv",
        "differences.csv",
        "figure-1.png",
        "figure-2.png",
    }


def test_paper_gives_the_published_similarities_and_a_small_exact_file(data, tmp_path):
    paper = rosacea.load_data(data / "paper")
    model = rosacea.train(paper, "paper")
    results = {case.name: result for case, result in rosacea.evaluate(model, paper)}
    with (data / "paper-similarities.csv").open() as table:
        expected = {
            row["file"]: (float(row["normal"]), float(row["rosacea"]))
            for row in csv.DictReader(table)
        }
    np.testing.assert_allclose(
        [results[name].similarity for name in expected], list(expected.values()), atol=1e-6, rtol=0
    )

    model.save(tmp_path / "paper.onnx")
    assert (tmp_path / "paper.onnx").stat().st_size < 10e6
    for case, result in rosacea.evaluate(tmp_path / "paper.onnx", paper):
        assert result.outcome == results[case.name].outcome
        assert result.ratio == pytest.approx(results[case.name].ratio, abs=1e-6)


def test_a_workspace_does_not_mix_cropped_photos_with_whole_ones():
    data = dataset([noise(seed) for seed in range(8)], [0, 1] * 4, ["train"] * 8)
    workspace = Workspace()
    rosacea.train(data, "pca", size=4, workspace=workspace)
    workspace.align = lambda pixels, size: pixels[:size, :size]
    mean = rosacea.train(data, "pca", size=4, workspace=workspace).pictures()["Mean normal photo"]
    assert abs(mean - np.mean([noise(s)[:4, :4] for s in (0, 2, 4, 6)], axis=0)).max() <= 0.5
