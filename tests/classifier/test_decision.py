import numpy as np
import pytest

from rosacea import Outcome, Reason
from rosacea.classifier import decision
from rosacea.classifier.decision import EVEN_REDNESS, Fitted


@pytest.mark.parametrize(
    ("similarity", "doubts", "outcome", "reason"),
    [
        ([0.11, 0], "", Outcome.RESEMBLES_NORMAL, Reason.NONE),
        ([0.11, 0, 0.5], "", Outcome.RESEMBLES_NORMAL, Reason.NONE),
        ([0.11, 0], "red far", Outcome.UNCLEAR, Reason.EVEN_REDNESS),
        ([0.11, 0], "red", Outcome.UNCLEAR, Reason.EVEN_REDNESS),
        ([0.11, 0], "far", Outcome.UNCLEAR, Reason.UNFAMILIAR),
        ([0.1, 0], "", Outcome.UNCLEAR, Reason.NONE),
        ([0, 0.2, 0.5], "red far", Outcome.UNCLEAR, Reason.NONE),
        ([0, 0.21], "red far", Outcome.RESEMBLES_ROSACEA, Reason.NONE),
        ([0, 0.21, 0.2], "", Outcome.RESEMBLES_ROSACEA, Reason.NONE),
        ([0, 0.21, 0, 0.21], "", Outcome.RESEMBLES_ROSACEA, Reason.LOOKALIKE),
    ],
)
def test_the_outcome_of_similarities(similarity, doubts, outcome, reason):
    red, far = (np.array([doubt in doubts]) for doubt in ("red", "far"))
    assert decision.outcomes(np.array([similarity]), red, far, [-0.1, 0.2]) == (outcome, reason)
    assert not reason or reason.outcome == outcome


@pytest.mark.parametrize(
    ("distance", "even", "reason"),
    [(5, EVEN_REDNESS, Reason.NONE), (5.1, 0, Reason.UNFAMILIAR), (5, 0.34, Reason.EVEN_REDNESS)],
)
def test_the_two_doubts_start_past_their_limits(distance, even, reason):
    fitted = Fitted(
        np.ones(1), np.array([[-1.0], [1]]), np.array([[2.0]]), [-0.1, 0.1], np.array([5])
    )
    x = np.array([[1 - distance / 2]])
    assert decision.decide(x, np.array([even]), fitted, np.ones((1, 1))).reason == reason


def test_a_decision_worked_by_hand():
    """The face is (3, 4) from the origin after whitening, and the means lie along the axes."""
    means = np.array([[-1.0, 0], [0, 7], [2, 0]])
    fitted = Fitted(np.array([1.0, 1]), means, np.diag([1.0, 2]), np.array([-0.1, 0.1]), np.ones(1))
    shares = np.array([[1, 0, 0], [0, 0.25, 0.75]])
    decided = decision.decide(np.array([[4.0, 3]]), np.zeros(1), fitted, shares)
    assert decided.similarity[0] == pytest.approx([-0.6, 0.8, 0.6])
    assert (decided.outcome, decided.reason) == (Outcome.RESEMBLES_ROSACEA, Reason.NONE)
    assert decided.explanation[0] == pytest.approx([0.6, 0.2, 0.6])
