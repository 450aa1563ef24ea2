import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import rosacea
from rosacea import RosaceaError, WhitenedCosineClassifier
from rosacea.classifier import similarity


@pytest.mark.parametrize("shrinkage", [0, 0.5])
def test_scikit_learns_own_checks(shrinkage):
    check_estimator(WhitenedCosineClassifier(shrinkage), on_skip=None)


def samples(seed, count, features, classes):
    random = np.random.default_rng(seed)
    x = random.normal(1, random.uniform(0.5, 3, features), (count + 5, features))
    return x[:count], np.arange(count) % classes, x[count:]


def direct(x, labels, tests, origin=0, nuisance=0):
    """The cosine in the inner product of the covariance's pseudo-inverse. It needs no W."""
    inverse = np.linalg.pinv(np.cov(x.T) + nuisance, rcond=1e-10, hermitian=True)
    means = [x[labels == label].mean(axis=0) - origin for label in np.unique(labels)]
    return [
        [a @ inverse @ b / np.sqrt((a @ inverse @ a) * (b @ inverse @ b)) for b in means]
        for a in tests - origin
    ]


@given(st.integers(0, 99), st.integers(5, 30), st.integers(2, 30), st.integers(2, 5))
def test_it_matches_the_formula_for_tall_and_wide_data(seed, count, features, classes):
    x, labels, tests = samples(seed, count, features, classes)
    fitted = WhitenedCosineClassifier().fit(x, labels)
    expected = direct(x, labels, tests)
    np.testing.assert_allclose(fitted.similarity(tests), expected, atol=1e-7)
    assert fitted.predict(tests).tolist() == np.argmax(expected, axis=1).tolist()
    whitened = np.cov((x @ fitted.whitening_).T)
    np.testing.assert_allclose(whitened, np.eye(min(features, count - 1)), atol=1e-7)


@pytest.mark.parametrize("count", [5, 40])
def test_the_origin_and_the_nuisance_enter_the_formula(count):
    x, labels, tests = samples(0, count, 8, 3)
    settings = {"origin": np.arange(8) / 4, "nuisance": np.diag(np.arange(1, 9))}
    found = WhitenedCosineClassifier(**settings).fit(x, labels).similarity(tests)
    np.testing.assert_allclose(found, direct(x, labels, tests, **settings), atol=1e-9)


@pytest.mark.parametrize("shrinkage", [0.3, 1])
def test_shrinkage_moves_the_covariance_toward_its_mean_variance(shrinkage):
    x, labels, tests = samples(1, 40, 6, 2)
    step = shrinkage * (np.trace(np.cov(x.T)) / 6 * np.eye(6) - np.cov(x.T))
    found = WhitenedCosineClassifier(shrinkage).fit(x, labels).similarity(tests)
    np.testing.assert_allclose(found, direct(x, labels, tests, nuisance=step), atol=1e-9)


@given(st.lists(st.integers(0, 3), min_size=9, max_size=9), st.sampled_from([0.001, 1, 50]))
def test_a_weight_counts_as_repeats_at_any_scale(repeats, scale):
    x, labels, tests = samples(2, 18, 4, 3)
    repeats = np.array([1] * 9 + repeats)
    found = WhitenedCosineClassifier().fit(x, labels, repeats * scale).similarity(tests)
    expected = direct(x.repeat(repeats, axis=0), labels.repeat(repeats), tests)
    np.testing.assert_allclose(found, expected, atol=1e-9)


def test_it_works_in_a_pipeline_and_a_grid_search():
    x, labels = load_wine(return_X_y=True, as_frame=True)
    pipeline = make_pipeline(StandardScaler(), WhitenedCosineClassifier())
    grid = {"whitenedcosineclassifier__shrinkage": [0, 0.5, 1]}
    search = GridSearchCV(pipeline, grid).fit(x, labels)
    assert search.best_score_ > 0.95
    assert len(set(search.cv_results_["mean_test_score"])) > 1


def test_the_terms_of_the_features_add_up_to_the_score():
    x, labels, tests = samples(3, 30, 5, 3)
    fitted = WhitenedCosineClassifier().fit(x, labels)
    terms = similarity.contributions(tests, fitted.means_, fitted.whitening_)
    expected = np.array(direct(x, labels, tests))
    np.testing.assert_allclose(terms.sum(axis=1), expected[:, 1] - expected[:, 0])


def test_a_sample_at_the_origin_is_like_no_class():
    x, labels, _ = samples(3, 30, 5, 2)
    assert WhitenedCosineClassifier().fit(x, labels).similarity([[0] * 5]).tolist() == [[0, 0]]


@pytest.mark.parametrize(
    ("settings", "x", "weights", "message"),
    [
        ({"shrinkage": 1.5}, np.eye(2), None, "from 0 to 1"),
        ({"shrinkage": -0.5}, np.eye(2), None, "from 0 to 1"),
        ({"origin": [0]}, np.eye(2), None, r"origin must have the shape \(2,\)"),
        ({"nuisance": [1, 1]}, np.eye(2), None, r"nuisance must have the shape \(2, 2\)"),
        ({}, np.ones((2, 2)), None, "all the same"),
        ({}, np.eye(2), [1, 0], "1 class"),
    ],
)
def test_a_wrong_call_names_its_cause(settings, x, weights, message):
    with pytest.raises(RosaceaError, match=message):
        WhitenedCosineClassifier(**settings).fit(x, [0, 1], weights)


def test_other_names_are_still_missing_from_the_package():
    assert not hasattr(rosacea, "Classifier")


def test_the_unit_of_the_features_does_not_matter():
    x, labels, tests = samples(4, 30, 5, 2)
    found = WhitenedCosineClassifier().fit(x * 1e-9, labels).similarity(tests * 1e-9)
    np.testing.assert_allclose(found, direct(x, labels, tests))


def test_a_negative_weight_is_refused():
    with pytest.raises(ValueError, match="Negative"):
        WhitenedCosineClassifier().fit(np.eye(3), [0, 1, 1], [1, 1, -1])
