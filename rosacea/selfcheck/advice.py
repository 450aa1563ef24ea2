"""The one table of rules that turns a photo and answers into advice. scripts/advice.js applies it.

A rule is about facts: a ticked box by its name, a choice as `name:value`, and the photo as
`outcome:...`, with `rash` where it is nearest to a further class. The diary gives some
of the same facts, and `bad_weeks` and `past_eye_pain` (scripts/diary_counts.js).
"""

from itertools import combinations
from typing import NamedTuple

from rosacea.selfcheck.questions import DIAGNOSTIC, MAJOR, SIGNS

TODAY = "Get medical care today"
THIS_WEEK = "See a doctor this week"
SOON = "See a doctor in the next few weeks"
ASK = "Ask a pharmacist or a doctor"
IF_IT_LASTS = "See a doctor if it lasts or bothers you"
IF_WORRIED = "See a doctor if anything worries you"


class Rule(NamedTuple):
    name: str
    any_of: list[str]
    """It applies if one of these holds. Facts that are joined by a space must all hold."""
    deadline: str
    text: str
    fallback: bool = False
    """Given only when no rule above it applies."""


RULES = (
    Rule(
        "eye_pain",
        ["eye_pain"],
        TODAY,
        "Eye pain or worse sight needs care now, to protect your eyes. "
        "Call your doctor or an urgent care line.",
    ),
    Rule(
        "eye_red",
        ["eye_red"],
        TODAY,
        "An eye that has newly turned red should be looked at today. "
        "Call your doctor, an eye clinic or an urgent care line.",
    ),
    Rule(
        "hot_swollen",
        ["hot_swollen"],
        TODAY,
        "Hot, painful, swollen skin can be an infection. Call your doctor or an urgent care line. "
        "If you also have a fever, go to an emergency department now.",
    ),
    Rule(
        "joints",
        ["joints"],
        THIS_WEEK,
        "A rash with sore joints or deep tiredness may have another cause. A doctor can check.",
    ),
    Rule(
        "past_eye_pain",
        ["past_eye_pain"],
        SOON,
        "You noted eye pain lately. Tell a doctor, even if it has gone. "
        "If it comes back, get care the same day.",
    ),
    Rule(
        "bad_weeks",
        ["bad_weeks"],
        SOON,
        "Your skin has flared on many days for weeks. That is hard, and a doctor can help. "
        "Take your diary's summary with you.",
    ),
    Rule(
        "criteria",
        [*DIAGNOSTIC, *map(" ".join, combinations(MAJOR, 2))],
        SOON,
        "You have signs that doctors look for in rosacea. They matter more than any photo.",
    ),
    Rule(
        "steroid",
        ["tried_steroid"],
        SOON,
        "Steroid creams can cause redness and spots on the face, and can make rosacea worse. "
        "Tell a doctor which one you used, and for how long. If a doctor gave it to you, "
        "ask before you stop.",
    ),
    Rule(
        "eyes",
        ["eyes"],
        SOON,
        "Ask about your eyes. Rosacea can affect them, even when the skin is calm.",
    ),
    Rule(
        "lasting",
        ["since:months", "since:years"],
        SOON,
        "It has lasted more than a month, so it is worth having it looked at.",
    ),
    Rule(
        "constant",
        ["often:always"],
        SOON,
        "It is there most days. You do not have to put up with that.",
    ),
    Rule(
        "bothered",
        ["bothers:a_lot"],
        SOON,
        "It bothers you a lot. That is reason enough to ask for help.",
    ),
    Rule(
        "photo",
        ["outcome:resembles_rosacea"],
        SOON,
        "Your photo shows redness like that of rosacea. "
        "If it stays or keeps coming back, have it looked at.",
    ),
    Rule(
        "rash",
        ["rash"],
        ASK,
        "Your photo looks like acne or another rash. A pharmacist or a doctor can tell you which, "
        "and can help you treat it.",
        fallback=True,
    ),
    Rule(
        "recent",
        ["since:weeks"],
        IF_IT_LASTS,
        "It is new, and many rashes settle by themselves. Go sooner if it spreads or gets worse.",
        fallback=True,
    ),
    Rule(
        "some_signs",
        [*SIGNS, "bothers:a_little"],
        IF_IT_LASTS,
        "What you notice can be part of rosacea, or of something else. "
        "It counts, whatever a photo shows.",
        fallback=True,
    ),
    Rule(
        "comes_and_goes",
        ["often:rarely", "often:weekly"],
        IF_IT_LASTS,
        "It comes and goes, so take a photo on a bad day to show the doctor.",
    ),
    Rule(
        "acne_products",
        ["tried_acne"],
        IF_IT_LASTS,
        "If an acne product stings or makes you redder, ask a pharmacist for a gentler one.",
    ),
    Rule(
        "treated",
        ["tried_prescribed"],
        IF_IT_LASTS,
        "If your treatment has not helped, tell your doctor. There are often others to try.",
    ),
    Rule(
        "unclear",
        ["outcome:unclear"],
        IF_IT_LASTS,
        "Your photo did not settle it. You can try a new one on another day.",
        fallback=True,
    ),
    Rule(
        "normal",
        ["outcome:resembles_normal"],
        IF_WORRIED,
        "Your photo did not show rosacea's pattern. "
        "What you feel in your skin and eyes counts for more.",
        fallback=True,
    ),
    Rule(
        "nothing",
        [""],
        IF_WORRIED,
        "You have not told us of any signs. If your skin or eyes change, you can check again.",
        fallback=True,
    ),
)
"""The most pressing come first. Only the first deadline is shown."""
OF_THE_DIARY = ("eye_pain", "past_eye_pain", "bad_weeks", "steroid", "eyes")
"""The rules that the diary's facts can call for."""
