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


KINDS, NUISANCE = np.array(["a", "a", "b", "b"]), np.diag([0.5, 0, 0, 0.1])


@pytest.mark.parametrize(("gap", "classes", "shrinkage"), [(2, 2, 0), (4, 3, 3), (9, 2, 1)])
def test_the_fit_matches_a_direct_one(gap, classes, shrinkage):
    x, labels, folds = made(gap, classes)
    fitted, scores = calibration.fit(x, labels, folds, KINDS, NUISANCE, shrinkage, 0.05)
    ridge = np.diag(shrinkage * x.var(axis=0).reshape(2, 2).mean(axis=1).repeat(2) + 1e-6)

    def direct(rows):
        means = np.array([x[rows & (labels == label)].mean(axis=0) for label in range(classes)])
        return means, np.linalg.inv(np.cov(x[rows].T) + NUISANCE + ridge)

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
        np.testing.assert_allclose(scores[held], found[:, 1] - found[:, 0], atol=1e-9)

    means, inverse = direct(labels >= 0)
    np.testing.assert_allclose(fitted.origin, means[0] + share * (means[1] - means[0]))
    np.testing.assert_allclose(fitted.origin + fitted.means, means)
    np.testing.assert_allclose(fitted.whitening @ fitted.whitening.T, inverse, atol=1e-9)
    low, high = calibration.band(scores, labels, 0.05)
    assert fitted.band.tolist() == [min(low, -0.01), max(high, 0.01)]


def test_a_band_that_has_closed_still_surrounds_zero():
    x, labels, folds = made(9)
    fitted, _ = calibration.fit(x, labels, folds, KINDS, NUISANCE, 1, 0.3)
    assert fitted.band[0] < 0 < fitted.band[1] == 0.01


def test_the_origin_stays_between_the_means_where_the_classes_overlap():
    x, labels, folds = made(0.3)
    normal, rosacea = calibration.fit(x, labels, folds, KINDS, NUISANCE, 1, 0)[0].means
    assert normal == pytest.approx(-19 * rosacea)


def test_the_whitening_is_square_even_where_a_feature_adds_nothing():
    x, labels, folds = made(2)
    fitted, _ = calibration.fit(x * [1e5, 1, 1, 0], labels, folds, KINDS, 0 * NUISANCE, 0, 0.05)
    assert fitted.whitening.shape == (4, 4)
    assert not fitted.whitening[:, 3].any()
