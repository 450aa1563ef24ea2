import numpy as np
import pytest

from rosacea.classifier import calibration
from rosacea.classifier.similarity import whitened_cosine

STEPS = np.linspace(0, 1, 101)
LABELS = np.repeat([0, 1], 101)


@pytest.mark.parametrize(
    ("shift", "false_alarms", "expected"),
    [
        (0.5, 0.02, (0.52, 0.98)),  # The mildest rosacea sets the bottom.
        (0.5, 0.2, (0.52, 0.8)),
        (0.92, 0.02, (0.93, 0.98)),  # The reddest normal faces do.
        (0.7, 0.4, (0.6 + 0.15 * 0.15,) * 2),  # The bottom never passes the top.
        (2.93, 0.02, (0.93 + 0.3, 0.98 + 0.3)),  # A gap of 2.
    ],
)
def test_the_band(shift, false_alarms, expected):
    scores = np.r_[STEPS, STEPS + shift]
    assert calibration.band(scores, LABELS, false_alarms) == pytest.approx(expected)


def made(gap, classes=2):
    random = np.random.default_rng(0)
    labels = np.arange(300) % classes
    x = random.normal(size=(300, 4)) * [1, 2, 0.1, 0.3] + 5
    x[:, 0] += gap * (labels == 1)
    x[:, 1] += gap * (labels == 2)
    return x, labels, [np.arange(300) // 6 % 5 == fold for fold in range(5)]


@pytest.mark.parametrize(("gap", "classes", "shrinkage"), [(2, 2, 0), (4, 3, 3), (9, 2, 1)])
def test_the_fit_matches_a_direct_one(gap, classes, shrinkage):
    x, labels, folds = made(gap, classes)
    fitted, held_out = calibration.fit(x, labels, folds, shrinkage, 0.05)
    scores, distances = held_out[:, 1] - held_out[:, 0], np.empty(300)
    ridge = np.diag(shrinkage * x.var(axis=0) + 1e-6)

    def direct(rows):
        means = np.array([x[rows & (labels == label)].mean(axis=0) for label in range(classes)])
        return means, np.linalg.inv(np.cov(x[rows].T) + ridge)

    positions = np.empty(300)
    for held in folds:
        means, inverse = direct(~held)
        step = means[1] - means[0]
        positions[held] = (x[held] - means[0]) @ inverse @ step / (step @ inverse @ step)
    share = calibration.band(positions, labels, 0.05).mean()

    for held in folds:
        means, inverse = direct(~held)
        origin = means[0] + share * (means[1] - means[0])
        found = whitened_cosine(x[held] - origin, means - origin, np.linalg.cholesky(inverse))
        np.testing.assert_allclose(held_out[held], found, atol=1e-9)
        distances[held] = np.linalg.norm((x[held] - origin) @ np.linalg.cholesky(inverse), axis=1)

    means, inverse = direct(labels >= 0)
    np.testing.assert_allclose(fitted.origin, means[0] + share * (means[1] - means[0]))
    np.testing.assert_allclose(fitted.origin + fitted.means, means)
    np.testing.assert_allclose(fitted.whitening @ fitted.whitening.T, inverse, rtol=2e-3, atol=1e-3)
    assert fitted.familiar == pytest.approx([np.quantile(distances, 0.99)])
    low, high = calibration.band(scores, labels, 0.05)
    assert fitted.band.tolist() == [min(low, -0.01), max(high, 0.01)]


def test_a_band_that_has_closed_still_surrounds_zero():
    x, labels, folds = made(9)
    fitted, _ = calibration.fit(x, labels, folds, 1, 0.3)
    assert fitted.band[0] < 0 < fitted.band[1] == 0.01


def test_the_origin_stays_between_the_means_where_the_classes_overlap():
    x, labels, folds = made(0.3)
    normal, rosacea = calibration.fit(x, labels, folds, 1, 0)[0].means
    assert normal == pytest.approx(-19 * rosacea)


def test_the_whitening_is_square_even_where_a_feature_adds_nothing():
    x, labels, folds = made(2)
    fitted, _ = calibration.fit(x * [1e5, 1, 1, 0], labels, folds, 0, 0.05)
    assert fitted.whitening.shape == (4, 4)
    assert not fitted.whitening[:, 3].any()


def test_a_weight_of_2_is_two_faces_and_of_0_none():
    x, labels, _ = made(2, 3)
    weights, ridge = np.arange(300) // 7 % 3, np.ones(4)
    means, whitening = calibration.whitened_means(x, labels, 1.0 * weights, ridge)
    x, labels = np.repeat(x, weights, axis=0), np.repeat(labels, weights)
    assert means == pytest.approx(np.array([x[labels == n].mean(axis=0) for n in range(3)]))
    inverse = np.linalg.inv(np.cov(x.T) + np.eye(4))
    assert whitening @ whitening.T == pytest.approx(inverse, abs=2e-3)


def test_a_further_class_may_have_a_single_person():
    x, labels, folds = made(2)
    labels[0] = 2
    fitted, _ = calibration.fit(x, labels, folds, 1, 0.05)
    assert fitted.origin + fitted.means[2] == pytest.approx(x[0])
