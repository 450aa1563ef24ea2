import numpy as np
import pytest

from rosacea import Outcome, Reason
from rosacea.classifier import decision
from rosacea.classifier.decision import EVEN_REDNESS, Fitted


@pytest.mark.parametrize(
    ("score", "even", "outcome", "reason"),
    [
        (-0.11, EVEN_REDNESS, Outcome.RESEMBLES_NORMAL, Reason.NONE),
        (-0.11, 0.29, Outcome.UNCLEAR, Reason.EVEN_REDNESS),
        (-0.1, 0, Outcome.UNCLEAR, Reason.NONE),
        (0.2, 1, Outcome.UNCLEAR, Reason.NONE),
        (0.21, 1, Outcome.RESEMBLES_ROSACEA, Reason.NONE),
    ],
)
def test_the_outcome_of_a_score(score, even, outcome, reason):
    assert decision.outcomes(np.array([score]), np.array([even]), [-0.1, 0.2]) == (outcome, reason)


def test_a_decision_worked_by_hand():
    """The face is (3, 4) from the origin after whitening, and the means lie along the axes."""
    means = np.array([[-1.0, 0], [0, 7], [2, 0]])
    fitted = Fitted(np.array([1.0, 1]), means, np.diag([1.0, 2]), np.array([-0.1, 0.1]))
    shares = np.array([[1, 0, 0], [0, 0.25, 0.75]])
    decided = decision.decide(np.array([[4.0, 3]]), np.zeros(1), fitted, shares)
    assert decided.similarity[0] == pytest.approx([-0.6, 0.8, 0.6])
    assert (decided.outcome, decided.reason) == (Outcome.RESEMBLES_ROSACEA, Reason.NONE)
    assert decided.explanation[0] == pytest.approx([0.6, 0.2, 0.6])
