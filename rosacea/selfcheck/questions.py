"""What the self-check asks, and how each answer reads in the summary for a doctor.

The signs follow the features of the 2017 National Rosacea Society criteria. They are in our own
words and have not been validated.
"""

from typing import NamedTuple


class Sign(NamedTuple):
    name: str
    hint: str
    clinical: str


class Choice(NamedTuple):
    question: str
    options: dict[str, str]
    clinical: str


TITLES = {
    "urgent": "First, do you have any of these now?",
    "signs": "What do you notice on your face?",
    "history": "How has it been for you?",
    "tried": "What have you tried on it?",
}
"""The screens, in order."""
COUNT = "Part {number} of {total}"
NONE, NEXT, BACK, FINISH = "None of these", "Next", "Back", "See my next step"
SKIP = "Skip the questions"
NOTHING_TO_TELL = "If nothing has troubled your skin, you can leave these out."
SO_FAR = "Our advice so far:"

URGENT = {
    "eye_pain": Sign(
        "Eye pain or worse sight",
        "Your eye hurts, light hurts it, or your sight is blurred",
        "Eye pain, photophobia or reduced vision",
    ),
    "eye_red": Sign(
        "An eye that has newly turned red", "It came on in the last few days", "Acute red eye"
    ),
    "hot_swollen": Sign(
        "Hot, painful, swollen skin",
        "On any part of your face",
        "Hot, painful facial swelling",
    ),
    "joints": Sign(
        "A face rash with sore joints",
        "Or with tiredness that rest does not help",
        "Facial rash with joint pain or marked fatigue",
    ),
}
DIAGNOSTIC, MAJOR = ["redness", "thickened"], ["flushing", "bumps", "vessels", "eyes"]
SIGNS = {
    "redness": Sign(
        "Redness that stays",
        "On the cheeks or nose. On dark skin it may look brown or violet",
        "Persistent centrofacial erythema",
    ),
    "flushing": Sign("Flushing", "Your face often turns hot or red", "Flushing"),
    "bumps": Sign("Bumps or pus-filled spots", "They keep coming back", "Papules or pustules"),
    "vessels": Sign("Tiny blood vessels", "Fine lines on your cheeks or nose", "Telangiectasia"),
    "thickened": Sign("Thick or lumpy skin", "Most often on the nose", "Phymatous change"),
    "eyes": Sign(
        "Dry or gritty eyes",
        "Or sore lids and styes that keep coming back",
        "Dry eyes, lid inflammation or recurrent styes",
    ),
    "stinging": Sign(
        "Stinging or burning",
        "Or skin that often feels dry or puffy",
        "Stinging, burning, dryness or oedema",
    ),
}
PICTURED = ["redness", "flushing", "bumps", "vessels", "thickened", "eyes"]
"""The columns of models/illustrations/signs.webp."""

_UNSURE = {"unsure": "Not sure"}
HISTORY = {
    "since": Choice(
        "How long have you had it?",
        {"weeks": "Less than a month", "months": "1 to 12 months", "years": "More than a year"}
        | _UNSURE,
        "Duration",
    ),
    "often": Choice(
        "How often does it show?",
        {"rarely": "Now and then", "weekly": "Most weeks", "always": "Most days"} | _UNSURE,
        "Frequency",
    ),
    "bothers": Choice(
        "How much does it bother you?",
        {"not": "Not at all", "a_little": "A little", "a_lot": "A lot"} | _UNSURE,
        "Bothered by it",
    ),
}
TRIED = {
    "tried_skin_care": Sign(
        "Sunscreen or gentle skin care", "Such as a mild cleanser", "Sunscreen or gentle skin care"
    ),
    "tried_acne": Sign("Acne products", "Washes, gels or creams for spots", "Acne products"),
    "tried_steroid": Sign(
        "A steroid cream", "Such as hydrocortisone", "Topical steroid on the face"
    ),
    "tried_prescribed": Sign(
        "Something from a doctor", "Creams, tablets or light treatment", "Prescribed treatment"
    ),
}
TRIED_OTHER = "Anything else that you tried"
