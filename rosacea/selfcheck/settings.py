"""The limits, names and tables that the page's script reads. It holds none of its own."""

from functools import cache
from typing import Any

from rosacea.core.results import DOUBTS, Outcome, Reason
from rosacea.photos import decoding, opening
from rosacea.selfcheck import advice, diary, questions, wording

PREVIEW_SIDE = 1280
"""The longest side of the copy of a photo that the page shows and puts in the summary."""

UPLOAD = {
    "wholeBytes": 240_000,
    "partBytes": 160_000,
    "qualities": [0.95, 0.9, 0.8, 0.65, 0.45, 0.25, 0.1],
    "fineQuality": 0.9,
    "slowestBytesPerSecond": 20_000,
    "relayedBytes": 15_000_000,  # In base64, this is near all that Streamlit takes from a page.
}
"""The app is sent the whole photo, reduced, at the best JPEG quality that fits `wholeBytes`.

If the face is small, or that quality is not fine, the face follows alone in `partBytes`. A file
within the two together goes as it is.
"""

HINTS = [
    ("backlit", {"highlight": (0, 0.45), "behind": (0.75, 1)}),
    ("dark", {"highlight": (0, 0.35)}),
    ("bright", {"clipped": (0.15, 1)}),
    ("one_side", {"balance": (0, 0.6)}),
    ("fine", {}),
]
"""The camera shows the first hint whose measures (scripts/light.js) all lie in their ranges.

Darkness goes by the face's brightest spot, which a lit face of any skin tone has.
"""


@cache
def fixed() -> dict[str, Any]:
    """What is the same for every model."""
    return {
        "maxSide": decoding.MAX_SIDE,
        "maxBytes": opening.MAX_BYTES,
        "previewSide": PREVIEW_SIDE,
        "outcomes": [str(outcome) for outcome in Outcome],
        "reasons": {reason.value: str(reason) for reason in Reason if reason},
        # These overrule the score, so the page does not draw it.
        "held": [*map(str, DOUBTS)],
        "rules": [
            {"name": name, "anyOf": [each.split() for each in any_of], "fallback": fallback}
            for name, any_of, _, _, fallback in advice.RULES
        ],
        "today": [rule.name for rule in advice.RULES if rule.deadline == advice.TODAY],
        "groups": {"urgent": [*questions.URGENT], "signs": [*questions.SIGNS]}
        | {"tried": [*questions.TRIED, "tried_other"]},
        "hints": HINTS,
        "diary": diary.rules(),
        "troubles": list(wording.TROUBLES),
        "failures": {0: "no_link", 408: "no_link", 413: "too_large"}
        | dict.fromkeys((429, 502, 503, 504), "busy"),
        "retried": ["no_link", "busy", "cut_short"],
        "upload": UPLOAD,
        "silenceSeconds": 45,
        "stallSeconds": 10,
        "undoSeconds": 20,
    }
