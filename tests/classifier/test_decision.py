import numpy as np
import pytest

from rosacea import Outcome, Reason
from rosacea.classifier import decision
from rosacea.classifier.decision import Fitted

NONE, RED = Reason.NONE, Reason.EVEN_REDNESS


@pytest.mark.parametrize(
    ("similarity", "doubt", "outcome", "reason"),
    [
        ([0.11, 0], NONE, Outcome.RESEMBLES_NORMAL, NONE),
        ([0.11, 0, 0.2], NONE, Outcome.RESEMBLES_NORMAL, NONE),
        ([0.11, 0, 0.22], NONE, Outcome.UNCLEAR, Reason.LOOKALIKE),
        ([0.11, 0, 0.22], RED, Outcome.UNCLEAR, Reason.LOOKALIKE),
        ([0.11, 0], RED, Outcome.UNCLEAR, RED),
        ([0.11, 0], Reason.LITTLE_DETAIL, Outcome.UNCLEAR, Reason.LITTLE_DETAIL),
        ([0.1, 0], NONE, Outcome.UNCLEAR, NONE),
        ([0, 0.2], RED, Outcome.UNCLEAR, NONE),
        ([0, 0.21], RED, Outcome.RESEMBLES_ROSACEA, NONE),
        ([0, 0.21, 0.3], NONE, Outcome.RESEMBLES_ROSACEA, NONE),
        ([0, 0.21, 0, 0.32], NONE, Outcome.UNCLEAR, Reason.LOOKALIKE),
    ],
)
def test_the_outcome_of_similarities(similarity, doubt, outcome, reason):
    found = decision.outcomes(np.array([similarity]), np.array([doubt]), [-0.1, 0.2])
    assert found == (outcome, reason)
    assert not reason or reason.outcome == outcome


@pytest.mark.parametrize(
    ("distance", "doubt", "reason"),
    [(5, NONE, NONE), (5.1, NONE, Reason.UNFAMILIAR), (5.1, RED, RED)],
)
def test_a_face_is_unfamiliar_past_the_limit(distance, doubt, reason):
    fitted = Fitted(
        np.ones(1), np.array([[-1.0], [1]]), np.array([[2.0]]), [-0.1, 0.1], np.array([5])
    )
    x = np.array([[1 - distance / 2]])
    assert decision.decide(x, np.array([doubt]), fitted, np.ones((1, 1))).reason == reason


def test_a_decision_worked_by_hand():
    """The face is (3, 4) from the origin after whitening, and the means lie along the axes."""
    means = np.array([[-1.0, 0], [0, 7], [2, 0]])
    fitted = Fitted(np.array([1.0, 1]), means, np.diag([1.0, 2]), np.array([-0.1, 0.1]), np.ones(1))
    shares = np.array([[1, 0, 0], [0, 0.25, 0.75]])
    decided = decision.decide(np.array([[4.0, 3]]), np.zeros(1, int), fitted, shares)
    assert decided.similarity[0] == pytest.approx([-0.6, 0.8, 0.6])
    assert (decided.outcome, decided.reason) == (Outcome.RESEMBLES_ROSACEA, Reason.NONE)
    assert decided.explanation[0] == pytest.approx([0.6, 0.2, 0.6])
