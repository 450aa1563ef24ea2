"""The self-check's words, for the page and the command line."""

from rosacea.core.results import Outcome, Reason
from rosacea.photos import opening

LANGUAGE = "English"
LANGUAGES = "Language"
TRANSLATED = "This translation was made by an AI model. No clinician has checked it."
APP_NAME = "Rosacea check"
TITLE = "Could it be rosacea?"
INTRO = "See how your skin compares with an average face with and without rosacea."
NO_DIAGNOSIS = "This check is for adults. It is not a diagnosis."
NOT_RULED_OUT = "A photo that does not show the pattern does not rule out rosacea."
DARK_SKIN = "It has hardly been tested on rosacea in dark skin, where it may miss more."
PROMPT_CARE = (
    "Get medical care today if you have eye pain, light hurts your eyes, or your sight gets worse. "
    "Do the same if your skin turns hot, painful and swollen, above all with a fever."
)
DO_NOT_WAIT = "When not to wait."
URGENT_NUMBER = "Urgent care:"
LOCAL_ADVICE = "Where you live:"
STEROIDS = "Do not try steroid creams on your face unless a doctor tells you to."
LIMITS_TITLE = "What a photo cannot tell you"
LIMITS = (
    NOT_RULED_OUT + " It cannot show flushing that comes and goes, or sore eyes.",
    "It cannot tell rosacea from acne, sunburn or other rashes.",
    DARK_SKIN,
)

STARTING = "The page is starting. It needs JavaScript, and a browser from 2023 or later."
MENU = "Pages"
VIEWS = {
    "check": "Self-check",
    "diary": "Diary",
    "about_rosacea": "About rosacea",
    "how_it_works": "How it works",
}
RESEARCHERS = "For researchers"
TO_CHECK = "Try the self-check"
TO_MODEL_CARD = "Technical detail, in English: the model's card, and credits"

GUIDE = {
    "bare": "Bare face, no make-up",
    "daylight": "Even daylight",
    "filter": "No filter",
    "rested": "Not just after exercise",
}
PRIVACY = {
    "local": "Your photo goes only to this app on your own computer. It is not kept.",
    "hosted": "Your photo goes only to this app's server. It is checked there and is not kept.",
    "device": "Your photo stays on this device. This page sends nothing.",
}
KEPT_IN_TAB = (
    "This tab holds a small copy and your answers, until you remove them or close it. "
    "Only the diary keeps more, on this device, if you turn it on."
)
NOT_KEPT = "This browser will not hold your result or answers. If you reload, they will be gone."
UPLOAD, CAMERA, RETAKE = "Choose a selfie", "Use the camera", "Take a new photo"
REMOVE, REMOVE_ANSWERS = "Remove my photo and answers", "Remove my answers"
REMOVED = "Your photo, its result and your answers are erased."
PICK_LOST = (
    "The page was closed while you chose a photo, so that photo did not reach it. "
    "Please choose it again. Your answers are still here."
)
YOUR_PHOTO = "Your photo"
EXAMPLES = {"clear": "Clear skin", "red": "Red cheeks", "red-dark": "Red cheeks, dark skin"}
TRY_EXAMPLE = "Or try an example. These are composite faces with made-up redness, not real people."
IS_EXAMPLE = "Example: a composite face, not a real person."
CREDIT = (
    "Example faces blend the Face Research Lab London Set (DeBruine and Jones 2017, CC BY 4.0)."
)
RETRAINED = "This page uses a research model, not the one that comes with the app."
SYNTHETIC = (
    "It learned from synthetic faces, so its results and figures say nothing about real skin."
)

OUTCOMES = {
    Outcome.RESEMBLES_NORMAL: (
        "This photo looks more like skin without rosacea",
        "It did not show the pattern of redness that we look for. That does not rule out rosacea.",
    ),
    Outcome.UNCLEAR: (
        "This photo does not give a clear answer",
        "It falls between the two average faces. You can try again in daylight, "
        "or answer the questions below.",
    ),
    Outcome.RESEMBLES_ROSACEA: (
        "This photo looks more like skin with rosacea",
        "Acne and other rashes can look the same. A doctor can tell them apart, and can help.",
    ),
    Outcome.UNUSABLE: (
        "We could not check this photo",
        "This says nothing about your skin, good or bad.",
    ),
}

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
        "The face is too dark to see well.",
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
        "That can be the light, sunburn, your own skin tone, or rosacea. "
        "The questions below can help.",
    ),
    Reason.LOOKALIKE: (
        "It looks more like acne or another rash than like rosacea.",
        "A photo cannot say which one. A pharmacist or a doctor can, and can help you treat it.",
    ),
    Reason.LITTLE_DETAIL: (
        "The photo shows too little of your skin's detail for us to call it clear.",
        "Move closer, face a window, and use the original photo.",
    ),
    Reason.UNFAMILIAR: (
        "This skin is unlike the faces that the check knows, so we will not call it clear.",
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
        "The page was loaded again. Check it now, or choose another.",
    ),
    "cut_short": (
        "This page did not load in full",
        "Load it again, or get a new copy of the file. Your photo and answers will stay.",
    ),
    "cannot_run": (
        "The check could not run on this device",
        "It may be short of memory. Close other tabs and try again, or use a newer browser. "
        "The questions below still work.",
    ),
}
RETRY, RELOAD = "Try again", "Load the page again"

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

COMPARED = "How this face compares"
MEAN_FACES = {"normal": "Average without rosacea", "rosacea": "Average with rosacea"}
FURTHER_MEAN = "Average with {kind}"
NO_MEAN_FACE = "Left out to protect privacy"
THIS_FACE = "This face, lined up"
LIKENESS = {
    "clearly": "Clearly more like this",
    "a_little": "A little more like this",
    "also": "Somewhat like this too",
    "less": "Less like this",
    "between": "About as like this",
    "unknown": "We cannot tell",
}
ILLUSTRATION = "(an illustration)"
NOT_SEVERITY = "The result does not say how mild or severe any rosacea is. It moves with the light."

NUMBERS = "See the numbers, and how often it is right"
SIMILARITIES = "Similarity to each average"
SCALE = (
    "Above 0 is more like that face, and below 0 is less. Even a very red face stays far below 1. "
    "It is not the chance that you have rosacea."
)
HELD = "These numbers miss what made this photo unclear, so do not go by them."
CHART = "Where this face falls among the photos that we tested. Further right is more like rosacea."
WHERE = "What the result came from"
MAP = "The face, with stripes on parts that look like rosacea and dots on parts that do not"
PART, SHARE = "Part", "Share"
TOWARD = ("Dots: unlike rosacea", "Stripes: like rosacea")
REGIONS = {
    "forehead": "Forehead",
    "nose": "Nose",
    "cheeks": "Cheeks",
    "sides": "Sides and jaw",
    "mouth": "Around the mouth",
    "chin": "Chin",
    "overall": "Hue of patches",
}
ADDS_UP = "These parts add up to the score: the similarity to rosacea, less the other one."
MEANING = "What this result means"
EVIDENCE = {"rosacea": "rosacea", "ordinary": "ordinary skin", "lookalike": "acne and other rashes"}
OF_100 = "Of 100 photos of {kind}, {share} got this result."
FEWER_THAN_1 = "fewer than 1"
TESTED = "({count} of {total} tested)"
EVIDENCE_SOURCES = (
    "photos of real people that the model did not learn from",
    "this model's training photos, each judged by a fit that left its person out",
)
"""As a model's card gives them."""
COUNTED_ON = "Counted on {source}. Expect more errors in real life, above all with mild rosacea."

TO_QUESTIONS = "Answer a few questions. They can change this advice."
QUESTIONS_TITLE = "A few questions"
QUESTIONS_INTRO = "Tick any that are true for you. This is optional, and works with no photo."
HISTORY_TITLE = "What a doctor will ask"
NOT_ANSWERED = "Not answered"
HISTORY = {
    "since": (
        "Since when have you had it?",
        {"weeks": "Less than a month", "months": "1 to 12 months", "years": "More than a year"},
    ),
    "often": (
        "How often does it show?",
        {"rarely": "Now and then", "weekly": "Most weeks", "always": "Most days, or all the time"},
    ),
    "bothers": (
        "How much does it bother you?",
        {"not": "Not at all", "a_little": "A little", "a_lot": "A lot"},
    ),
}
TRIED_QUESTION = "What have you tried?"
TRIED = {
    "skin_care": "Sunscreen or gentle skin care",
    "acne": "Acne products",
    "steroid": "A steroid cream",
    "prescribed": "Creams or tablets from a doctor",
}
TRIED_OTHER = "Anything else that you tried"
USED_STEROIDS = "Steroid creams can make rosacea worse. Tell a doctor which one, and for how long."

NEXT_STEP = "Your next step"
SELF_CARE_TITLE = "What you can do now"
SELF_CARE = (
    "Wear a broad-spectrum sunscreen of SPF 30 or more, every day.",
    "Wash with a soap-free cleanser and lukewarm water.",
    "Use a moisturiser with no fragrance.",
    "Note what sets your skin off. People most often name sun, stress and heat.",
)
DOCTOR_TITLE = "What a doctor can offer"
DOCTOR_OFFERS = (
    "A doctor can tell if it is rosacea. There are creams, tablets and light treatments that help. "
    "Say so if your eyes are sore, or if your skin gets you down."
)

SUMMARY = "Take it to a doctor"
SUMMARY_INTRO = "A one-page summary of your result and your answers."
WITH_PHOTO = "Put my photo in the summary"
SEE_SUMMARY = "See the summary"
PRINT, SAVE, SHARE_FILE = "Print the summary", "Save it as a file", "Share it"
SHEET = {
    "title": "Rosacea self-check: notes for my doctor",
    "photo": "Photo check",
    "no_photo": "No photo of me was checked.",
    "similarity": "Whitened cosine similarity to each average face:",
    "answers": "My answers",
    "no_answers": "Nothing.",
    "advice": "What the page advised",
    "about": "About this check",
    "method": (
        "It compares the colour pattern of the skin with average faces. The questions follow "
        "the 2017 National Rosacea Society criteria, but have not been validated."
    ),
}
