"""The self-check's words, for the page and the command line."""

from typing import NamedTuple

from rosacea.core.results import Outcome, Reason
from rosacea.photos import opening


class Plural(NamedTuple):
    """A sentence that changes with a count. On the page, it is called with that count."""

    one: str
    other: str


LANGUAGE = "English"
LANGUAGES = "Language"
TRANSLATED = "This translation was made by an AI model. No clinician has checked it."
APP_NAME = "Rosacea check"
TITLE = "Could it be rosacea?"
INTRO = "A selfie and a few questions. In two minutes, you will know what to do next."
NO_DIAGNOSIS = "This check is for adults. It is not a diagnosis."
NOT_RULED_OUT = "A photo that does not show the pattern does not rule out rosacea."
DARK_SKIN = "It has hardly been tested on rosacea in dark skin, where it may miss more."
PROMPT_CARE = (
    "Get medical care today if an eye hurts or has newly turned red, or your sight gets worse. "
    "Do the same if your skin turns hot, painful and swollen. "
    "With a fever as well, go to an emergency department now."
)
DO_NOT_WAIT = "When not to wait"
URGENT_NUMBER = "Urgent care:"
LOCAL_ADVICE = "Where you live:"
STEROIDS = "Do not try steroid creams on your face unless a doctor tells you to."
LIMITS_TITLE = "What a photo cannot tell you"
LIMITS = (
    NOT_RULED_OUT + " It cannot show flushing that comes and goes, or sore eyes.",
    "The check cannot say how mild or severe any rosacea is. The light can change the result.",
    "It can mix up rosacea with acne, sunburn or other rashes.",
    DARK_SKIN,
)

STARTING = "The page is starting. It needs JavaScript, and a browser from 2023 or later."
OWN_TAB = "Open the check in its own tab"
MENU = "Pages"
TABS = {"check": "Check", "diary": "Diary", "about_rosacea": "Learn"}
PROGRESS = "Steps"
STEPS = {"photo": "Photo", "questions": "Questions", "next": "Next step"}
LEARN_MORE = "Learn about rosacea"
HOW_IT_WORKS = "How the check works"
RESEARCHERS = "For researchers"
TO_CHECK = "Check your own skin"
TO_MODEL_CARD = "Technical detail, in English: the model's card, and credits"

FACES = "Three illustrated faces with rosacea, on light, medium and dark skin"
ILLUSTRATIONS = "Illustrations, not real people"
TONES = ("Light skin", "Medium skin", "Dark skin")
SIGNS_TITLE = "What it can look like"
ON_DARK_SKIN = "On dark skin, redness is often missed. Warmth and stinging can tell you more."
GUIDE = "Face a window, with no make-up or filter. If you are hot, cool down first."
PRIVACY = {
    "local": "Your photo goes only to this app on your own computer. It is not kept.",
    "hosted": "Your photo goes only to this app's server, and is not kept there.",
    "device": "Your photo stays on this device.",
}
KEPT_IN_TAB = (
    "This tab holds your answers and a small copy of any photo, until you remove them or close it."
)
NOT_KEPT = "This browser will not hold your result or answers. If you reload, they will be gone."
CAMERA, UPLOAD, SKIP_PHOTO = "Take a selfie", "Choose a photo", "Skip the photo"
RETAKE, NEW_PHOTO, NO_PHOTO = "Take a new photo", "New photo", "Go on without a photo"
EARLIER_PHOTO = "Go back to my earlier photo"
TO_RESULT = "Back to your result"
REMOVE, REMOVE_ALL, REMOVE_ANSWERS = "Remove", "Remove my photo and answers", "Remove my answers"
REMOVED, UNDO = "Your photo and answers are removed.", "Undo"
PICK_LOST = (
    "The page was closed while you chose a photo, so that photo did not reach it. "
    "Please choose it again. Your answers are still here."
)
YOUR_PHOTO, YOUR_RESULT = "Your photo", "Your photo's result"
EXAMPLES = {"red": "Red cheeks", "red-dark": "On dark skin", "clear": "Clear skin"}
TRY_EXAMPLE, OWN_PHOTO = "Try an example", "Try your own photo"
IS_EXAMPLE = "Not a real person"
CREDIT = (
    "The illustrations and examples blend faces from the Face Research Lab London Set "
    "(DeBruine and Jones 2017, CC BY 4.0). Their signs are painted on."
)
RETRAINED = "This page uses a research model, not the one that comes with the app."
SYNTHETIC = (
    "It learned from synthetic faces, so its results and figures say nothing about real skin."
)

OUTCOMES = {
    Outcome.RESEMBLES_NORMAL: (
        "This photo looks more like skin without rosacea",
        "That does not rule it out. Rosacea comes and goes, and a photo can miss it.",
    ),
    Outcome.UNCLEAR: (
        "This photo does not give a clear answer",
        "It falls between skin with rosacea and skin without. Your answers can tell us more.",
    ),
    Outcome.RESEMBLES_ROSACEA: (
        "This photo looks more like skin with rosacea",
        "Rosacea is common, and it can be treated. Other rashes can look the same.",
    ),
    Outcome.UNUSABLE: (
        "We could not check this photo",
        "This says nothing about your skin, good or bad.",
    ),
}
RASH = "This photo looks more like acne or another rash"
ALSO_RASH = "It is closest to acne or another rash, though. A pharmacist or a doctor can help."

_LIMIT = opening.MAX_MEGAPIXELS
REASONS = {
    Reason.NO_FACE: (
        "We could not find a whole face.",
        "Take a photo from the front, from forehead to chin.",
    ),
    Reason.PARTIAL_FACE: (
        "Part of the face is outside the photo.",
        "Hold the camera a little farther away.",
    ),
    Reason.SEVERAL_FACES: (
        "There is more than one face, or more than one picture.",
        "Use one photo of one person.",
    ),
    Reason.FACE_TOO_SMALL: (
        "The face is too small.",
        "Move closer, or use the original photo.",
    ),
    Reason.TURNED_AWAY: ("The face is turned away.", "Look straight at the camera."),
    Reason.BLURRED: (
        "The photo is blurred.",
        "Wipe the lens, hold still, and turn off any filter.",
    ),
    Reason.TOO_DARK: (
        "There is too little light on the face.",
        "Face a window in the daytime, with no bright light behind you.",
    ),
    Reason.OVEREXPOSED: (
        "The light is too bright to show skin colour.",
        "Move out of the sun, and turn off the flash.",
    ),
    Reason.NO_COLOUR: (
        "The photo is grey or tinted, so redness cannot show.",
        "Use a colour photo with no filter.",
    ),
    Reason.SKIN_COVERED: (
        "Some of the skin is covered, smoothed or in shadow.",
        "Uncover your cheeks and nose, turn off any filter, and face the light.",
    ),
    Reason.LANDMARKS_UNSURE: (
        "We could not line up the eyes, nose and mouth.",
        "Take a new photo from the front, and do not stretch or crop it.",
    ),
    Reason.MIXED_LIGHT: (
        "The light has a different colour on each side of the face.",
        "Turn off the lamp, and face a window.",
    ),
    Reason.NOISY: ("The photo is too grainy.", "Take it again in more light."),
    Reason.NOT_SKIN: (
        "This does not look like a photo of bare skin.",
        "Use a real photo, with no face paint, filter or coloured light.",
    ),
    Reason.EVEN_REDNESS: (
        "The skin has no patches of redness, but looks redder than usual all over.",
        "That can be the light, sunburn, your own skin tone, or rosacea.",
    ),
    Reason.LOOKALIKE: (
        "It looks more like acne or another rash than like rosacea.",
        "A pharmacist or a doctor can tell you which, and can help you treat it.",
    ),
    Reason.LITTLE_DETAIL: (
        "The photo shows too little of your skin's detail for us to call it clear.",
        "Move closer, face a window, and use the original photo.",
    ),
    Reason.UNFAMILIAR: (
        "This photo is unlike those that the check knows, so we will not call it clear.",
        "A hand, a cover, make-up or a filter can do that. Try a photo of your bare face.",
    ),
    Reason.EMPTY_FILE: ("The file is empty.", "Choose the photo again."),
    Reason.NOT_AN_IMAGE: (
        "The file is not a photo that we can read.",
        "Use a JPEG, PNG, HEIC, AVIF, WebP, TIFF or BMP file.",
    ),
    Reason.DAMAGED_FILE: (
        "The file is damaged or cut short.",
        "Save the photo again, or take a new one.",
    ),
    Reason.FILE_TOO_LARGE: (
        f"The file is over {opening.MAX_BYTES >> 20} MB.",
        "Use a smaller copy of the photo.",
    ),
    Reason.TOO_MANY_PIXELS: (
        "The photo has too many pixels. "
        f"The limit is {_LIMIT['JPEG']} megapixels for most JPEG files, "
        f"{_LIMIT['HEIF']} for HEIC and progressive JPEG, and {_LIMIT['other']} for the rest.",
        "Use a smaller copy of the photo.",
    ),
    Reason.RAW_FILE: ("This is a RAW file, which we do not read.", "Save the photo as a JPEG."),
    Reason.UNREADABLE_FILE: (
        "The file is missing or cannot be opened.",
        "Check its name, and choose it again.",
    ),
}
BROWSER_CANNOT_READ = (
    "This browser cannot open that file.",
    "Save the photo as a JPEG, or take a new one with this page. "
    "Many browsers cannot open HEIC or TIFF.",
)

WORKING = {
    "sending": "Sending your photo…",
    "loading": "Getting the check ready…",
    "checking": "Checking the photo…",
}
TROUBLES = {
    "no_link": ("The connection dropped", "The photo is still here. We will keep trying."),
    "busy": ("The server is busy", "The photo is still here. We will keep trying."),
    "failed": ("Something went wrong", "The photo was not checked. It is still here."),
    "too_large": ("This site does not take a file so large", "Use a smaller copy of the photo."),
    "unreadable": ("The photo could not be opened", "Try again, or choose it again."),
    "interrupted": (
        "This photo has not been checked yet",
        "The page was loaded again before the check was done.",
    ),
    "cut_short": (
        "This page did not load in full",
        "Load it again in a little while. If it is a saved file, get a new copy. "
        "Your photo and answers will stay.",
    ),
    "needs_server": (
        "This copy needs a web server",
        "Put its whole folder on a web host. The questions work without one.",
    ),
    "cannot_run": (
        "The check could not run on this device",
        "It may be short of memory. Close other tabs and try again, or use a newer browser. "
        "The questions still work.",
    ),
}
RETRY, RELOAD, CHOOSE_AGAIN = "Try again", "Load the page again", "Choose it again"
MEANWHILE = "Answer the questions meanwhile"

CAMERA_STARTING = "Starting the camera. Allow it if your browser asks."
NO_CAMERA = "The camera could not start. Allow it in your browser, or choose a photo."
SHOOT, CLOSE, CHOOSE_INSTEAD = "Take the photo", "Close", "Pick a photo"
HINTS = {
    "backlit": "The light is behind you. Turn to face it.",
    "dark": "It is dark here. Face a window.",
    "bright": "The light is too strong. Move out of the sun.",
    "one_side": "The light comes from one side. Turn toward it.",
    "fine": "Fit your face in the outline, and look straight ahead.",
}

COMPARED = "How alike it is to each average face"
MEAN_FACES = {"normal": "Without rosacea", "rosacea": "With rosacea", "lookalike": "Acne or a rash"}
NO_MEAN_FACE = "Left out to protect privacy"
THIS_FACE = "The face, lined up"
MAP_KEY = "Stripes: like rosacea. Dots: not like it."
MARKER = "This face"
CLOSEST = "Closest"
ILLUSTRATION = "(illustration)"

NUMBERS = "The numbers, and how often it is right"
SIMILARITIES = "Similarity to each average"
SCALE = (
    "Above 0 is more like that face, and below 0 is less. Even a very red face stays far below 1. "
    "It is not the chance that you have rosacea."
)
HELD = "These numbers miss what made this photo unclear, so do not go by them."
CHART = "Where this face falls among the photos that we tested. Further right is more like rosacea."
WHERE = "What the result came from"
MAP = "The face, with stripes on parts that look like rosacea and dots on parts that do not"
PART, SHARE = "Part", "Weight"
TOWARD = ("Dots: unlike rosacea", "Stripes: like rosacea")
REGIONS = {
    "forehead": "Forehead",
    "nose": "Nose",
    "cheeks": "Cheeks",
    "sides": "Sides and jaw",
    "mouth": "Around the mouth",
    "chin": "Chin",
    "overall": "Colour of the whole face",
}
ADDS_UP = "Together, these make the gap between the similarity with rosacea and that without."
MEANING = "How often it is right"
EVIDENCE = {"rosacea": "rosacea", "ordinary": "ordinary skin", "lookalike": "acne and other rashes"}
OF_100 = Plural(
    "Of 100 photos of {kind}, {share} gets this result.",
    "Of 100 photos of {kind}, {share} get this result.",
)
FEWER_THAN_1 = "fewer than 1"
TESTED = "({count} of {total} tested)"
EVIDENCE_SOURCES = (
    "photos of real people that the model did not learn from",
    "this model's training photos, each judged by a fit that left its person out",
)
"""As a model's card gives them."""
COUNTED_ON = "Counted on {source}. Expect more errors in real life, above all with mild rosacea."
NOT_CLEAR_CUT = "These counts take in both unclear photos and those that look like another rash."

TO_QUESTIONS = "Answer a few questions"
CAN_CHANGE = "Not a diagnosis. Your answers count too."

NEXT_STEP = "Your next step"
CHANGE_ANSWERS = "Change my answers"
SELF_CARE_TITLE = "What you can do now"
SELF_CARE = {
    "sun": "Wear a broad-spectrum sunscreen of SPF 30 or more, every day.",
    "drop": "Wash with a soap-free cleanser and lukewarm water.",
    "leaf": "Use a moisturiser with no fragrance.",
    "diary": "Note what sets your skin off. People most often name sun, stress and heat.",
}
"""By icon."""
DOCTOR_TITLE = "What can a doctor offer?"
DOCTOR_OFFERS = (
    "A doctor can tell if it is rosacea. There are creams, tablets and light treatments that help. "
    "Say so if your eyes are sore, or if your skin gets you down."
)

SUMMARY = "Summary for your doctor"
SUMMARY_INTRO = "One page, in a doctor's words. Show it on your phone, or print it."
WITH_PHOTO = "Put my photo in the summary"
PRINT, SAVE, SHARE_FILE = "Print", "Save as a file", "Share"
SHEET = {
    "title": "Facial skin self-check",
    "about": "Self-reported by an adult, for a clinician. Not a diagnosis.",
    "urgent": "Red flags",
    "signs": "Signs",
    "none": "None reported",
    "unanswered": "Not answered",
    "absent": "Not reported:",
    "criteria": (
        "If confirmed, these meet the 2017 National Rosacea Society criteria: "
        "one diagnostic feature, or two major ones."
    ),
    "tried": "Tried",
    "photo": "Photo",
    "no_photo": "None supplied.",
    "unchecked": "Supplied, but not assessed.",
    "rash": "Closest to acne or another rash.",
    "rates": "In testing, this result was given to:",
    "rate": "{count} of {total} photos of {kind}",
    "advice": "Advice given",
    "method": (
        "The photo check is automatic. It compares the pattern of facial colour with reference "
        "averages, and does not grade severity or see the eyes. A negative result does not "
        "exclude rosacea. It is barely tested on dark skin. The questions are not validated."
    ),
}
SHEET_OUTCOMES = {
    Outcome.RESEMBLES_NORMAL: "No rosacea pattern found.",
    Outcome.UNCLEAR: "Inconclusive for rosacea.",
    Outcome.RESEMBLES_ROSACEA: "Pattern resembles rosacea.",
    Outcome.UNUSABLE: "Could not be assessed.",
}
