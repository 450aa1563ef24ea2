import numpy as np
import pytest

from rosacea.classifier.calibration import NORMAL_SPREAD, updated
from rosacea.classifier.decision import Fitted
from rosacea.classifier.similarity import score, whitened_cosine


@pytest.mark.parametrize("labels", [[0, 0, 1, 1, 1], [1, 1], [0, 1, 2, 2]])
def test_it_is_the_pooled_mean_and_covariance_written_out(labels):
    random, prior, labels = np.random.default_rng(0), 3.0, np.array(labels)
    means, mixing = random.normal(size=(2, 4)), random.normal(size=(4, 4)) + 3 * np.eye(4)
    origin = 0.7 * means[0] + 0.3 * means[1]
    old = Fitted(origin, means - origin, np.linalg.inv(mixing), np.array([-0.1, 0.2]), np.ones(1))
    x = 2 * random.normal(size=(len(labels), 4))

    # Each old class is as good as three faces at its mean.
    pooled = [
        np.vstack([*([means[n]] * 3 if n < 2 else []), *x[labels == n]])
        for n in range(max(labels.max() + 1, 2))
    ]
    new_means = np.array([faces.mean(axis=0) for faces in pooled])
    scatter = sum(len(faces) * np.cov(faces.T, bias=True) for faces in pooled)
    whitening = np.linalg.cholesky(np.linalg.inv(mixing.T @ mixing + scatter / (2 * prior)))

    found, probe = updated(old, x, labels, prior), random.normal(size=(6, 4))
    new_origin = found.origin
    shares = (new_origin - new_means[0]) / (new_means[1] - new_means[0])
    assert shares == pytest.approx([shares[0]] * 4)
    assert whitened_cosine(probe, found.means, found.whitening) == pytest.approx(
        whitened_cosine(probe, new_means - new_origin, whitening), abs=3e-3
    )
    assert np.linalg.norm(probe @ found.whitening) == pytest.approx(
        np.linalg.norm(probe @ whitening), rel=3e-3
    )
    assert found.band.tolist() == [-0.1, 0.2]


@pytest.mark.parametrize("shift", [(0, 0), (-1, 0), (0, 1.5), (-0.5, -1)])
def test_a_clinic_of_another_kind_flags_no_more_of_the_old_normal_faces(shift):
    """Its normal faces are paler, or its rosacea is milder and lies in another direction."""
    random, spread = np.random.default_rng(0), np.r_[NORMAL_SPREAD, np.ones(9)]
    means = np.zeros((2, 10))
    means[:, 0] = -1.1, 1
    old = Fitted(np.zeros(10), means, np.eye(10), np.zeros(2), np.ones(1))
    labels = np.arange(60) % 2
    x = means[labels] + spread * random.normal(size=(60, 10))
    x[:, 0] += shift[0]
    x[:, 1] += shift[1] * labels
    everyday, new = (
        means[0] + spread * random.normal(size=(50_000, 10)),
        updated(old, x, labels, 30),
    )
    before, after = (
        (score(whitened_cosine(everyday - f.origin, f.means, f.whitening)) > 0).mean()
        for f in (old, new)
    )
    assert before / 10 < after < before + 0.002
