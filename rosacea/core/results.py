"""What a model says about one photo."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

CLASSES = ("normal", "rosacea")
"""Every model and data set starts with these two classes. Further ones may follow."""
NORMAL, ROSACEA = range(len(CLASSES))
LOOKALIKE = "lookalike"
THREE_CLASSES = (*CLASSES, LOOKALIKE)
"""The further class of the shipped model: acne, eczema and other rashes."""


class Code(IntEnum):
    """A number in a model file's output, written for people as its lower-case name."""

    def __str__(self) -> str:
        return self.name.lower()

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    @property
    def words(self) -> str:
        return str(self).replace("_", " ")


class Outcome(Code):
    """What a photo is most like. None of these is a diagnosis.

    Examples
    --------
    >>> print(Outcome.UNCLEAR, int(Outcome.UNCLEAR))
    unclear 1
    """

    RESEMBLES_NORMAL = 0
    UNCLEAR = 1
    RESEMBLES_ROSACEA = 2
    UNUSABLE = 3


VERDICTS = (Outcome.RESEMBLES_NORMAL, Outcome.RESEMBLES_ROSACEA)
"""The right outcome for a normal photo, and for a rosacea photo."""


class Reason(Code):
    """Why a photo has no verdict. The numbers never change.

    Examples
    --------
    >>> print(Reason(7), bool(Reason.NONE))
    too_dark False
    """

    NONE = 0
    NO_FACE = 1
    PARTIAL_FACE = 2
    SEVERAL_FACES = 3
    FACE_TOO_SMALL = 4
    TURNED_AWAY = 5
    BLURRED = 6
    TOO_DARK = 7
    OVEREXPOSED = 8
    NO_COLOUR = 9
    SKIN_COVERED = 10
    LANDMARKS_UNSURE = 11
    MIXED_LIGHT = 12
    NOISY = 13
    NOT_SKIN = 14
    # These come with `unclear`.
    EVEN_REDNESS = 50
    LOOKALIKE = 51
    UNFAMILIAR = 52
    LITTLE_DETAIL = 53
    # Found while reading the file, before any model runs.
    EMPTY_FILE = 100
    NOT_AN_IMAGE = 101
    DAMAGED_FILE = 102
    FILE_TOO_LARGE = 103
    TOO_MANY_PIXELS = 104
    UNREADABLE_FILE = 105
    RAW_FILE = 106

    @property
    def outcome(self) -> Outcome:
        """The outcome that this reason comes with."""
        return Outcome.UNCLEAR if self in (*DOUBTS, Reason.LOOKALIKE) else Outcome.UNUSABLE


DOUBTS = (Reason.EVEN_REDNESS, Reason.LITTLE_DETAIL, Reason.UNFAMILIAR)
"""What keeps a face with a low score from being cleared."""


class Similarity(NamedTuple):
    """Whitened cosine similarity to each class mean, each from -1 to 1."""

    normal: float
    rosacea: float


@dataclass(frozen=True, eq=False)
class Face:
    """What the screening graph measured on a usable face."""

    landmarks: np.ndarray
    """(468, 2) x and y in the decoded photo's pixels."""
    aligned: np.ndarray
    """(side, side, 3) uint8: the face warped to the mean shape, on black."""
    region_map: np.ndarray
    """The same face, with each place marked by its share of the score."""
    features: np.ndarray
    """(features,) float32: the skin measurements that are compared with the class means."""
    even_redness: float
    """How much redder than usual the whole skin is, against the whites of the eyes."""
    place_shares: np.ndarray | None = None
    """(9, 9): each place's share of the score. A model file before format 4 has none."""


@dataclass(frozen=True, eq=False)
class Result:
    """What a model says about one photo. An unusable photo has only its reason.

    Examples
    --------
    >>> import rosacea
    >>> result = rosacea.check("selfie.jpg")
    >>> abs(sum(result.contributions.values()) - result.score) < 1e-5
    True
    >>> rosacea.check(b"").to_dict()
    {'outcome': 'unusable', 'reason': 'empty_file', 'similarity': None, 'score': None}
    """

    outcome: Outcome
    reason: Reason = Reason.NONE
    score: float | None = None
    """Higher is more like rosacea. For a screening model: rosacea less normal similarity."""
    similarities: dict[str, float] = field(default_factory=dict)
    """The whitened cosine similarity to each of the model's classes, by name."""
    ratio: float | None = None
    """Rosacea over normal similarity, from a saved `paper` model, which has neither alone."""
    contributions: dict[str, float] = field(default_factory=dict, repr=False)
    """Each facial region's share of the score. They add up to it."""
    face: Face | None = field(default=None, repr=False)

    @property
    def similarity(self) -> Similarity | None:
        """The similarities to normal and to rosacea, as a pair."""
        found = self.similarities
        return Similarity(found["normal"], found["rosacea"]) if found else None

    @classmethod
    def unusable(cls, reason: Reason) -> Result:
        return cls(Outcome.UNUSABLE, reason)

    @classmethod
    def of_score(cls, score: float, **more: Any) -> Result:
        """The result of a method that always decides: rosacea when its score is above zero."""
        outcome = Outcome.RESEMBLES_ROSACEA if score > 0 else Outcome.RESEMBLES_NORMAL
        return cls(outcome, score=float(score), **more)

    @classmethod
    def of_decision(
        cls,
        decision: Sequence[np.ndarray],
        classes: Sequence[str],
        regions: Sequence[str],
        face: Face | None = None,
    ) -> Result:
        """A screening model's result, from its similarity, outcome, reason and explanation."""
        similarity, outcome, reason, explanation = (values.tolist() for values in decision)
        return cls(
            Outcome(outcome),
            Reason(reason),
            score=similarity[ROSACEA] - similarity[NORMAL],
            similarities=dict(zip(classes, similarity, strict=True)),
            contributions=dict(zip(regions, explanation, strict=True)),
            face=face,
        )

    def at(self, threshold: float | None) -> Result:
        """The same score at a card's threshold, for a model that always decides."""
        if self.score is None or threshold is None:
            return self
        return replace(self, outcome=VERDICTS[self.score > threshold], reason=Reason.NONE)

    def without_face(self) -> Result:
        """The same without the face, to keep by the thousand."""
        return replace(self, face=None)

    def to_dict(self) -> dict[str, Any]:
        """The result as `rosacea check --json` prints it."""
        return {
            "outcome": str(self.outcome),
            "reason": str(self.reason) if self.reason else None,
            "similarity": self.similarities or None,
            "score": self.score,
            **({} if self.ratio is None else {"ratio": self.ratio}),
            **({"contributions": self.contributions} if self.contributions else {}),
        }
