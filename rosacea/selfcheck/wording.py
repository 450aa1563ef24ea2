"""The self-check's words, for the app, the offline page and the command line."""

from rosacea.core.results import Outcome, Reason
from rosacea.photos import opening

TITLE = "Could it be rosacea?"
INTRO = "See how your skin compares with an average face with and without rosacea."
NO_DIAGNOSIS = "This check is for adults. It is not a diagnosis."
NOT_RULED_OUT = "A photo that does not show the pattern does not rule out rosacea."
DARK_SKIN = "It has hardly been tested on rosacea in dark skin, where it may miss more."
PROMPT_CARE = (
    "Get medical care today if you have eye pain, light hurts your eyes, or your sight gets worse. "
    "Do the same if your skin turns hot, painful and swollen, above all with a fever."
)
STEROIDS = "Do not try steroid creams on your face unless a doctor tells you to."
LIMITS = (
    NOT_RULED_OUT + " It cannot show flushing that comes and goes, or sore eyes.",
    "It cannot tell rosacea from acne, sunburn or other rashes.",
    DARK_SKIN,
)

GUIDE = {
    "bare": "Bare face, no make-up",
    "daylight": "Even daylight",
    "filter": "No filter",
    "rested": "Not just after exercise",
}
PRIVACY = {
    "local": "Your photo goes only to this app on your own computer. It is not kept.",
    "hosted": (
        "Your photo goes only to this app's server. It is checked in memory and is not kept. "
        "The small face shown here is erased when you leave."
    ),
    "offline": "Your photo stays on this device. This page sends nothing, and keeps nothing.",
}
UPLOAD, CAMERA, REMOVE = "Choose a selfie", "Use the camera", "Remove my photo"
REMOVED = "Your photo and its result are erased."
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
        "It did not show the pattern of redness that we look for. That does not rule out rosacea. "
        "If your skin or eyes bother you, see a doctor anyway.",
    ),
    Outcome.UNCLEAR: (
        "This photo does not give a clear answer",
        "It falls between the two average faces. You can try again in daylight, "
        "or answer the questions below.",
    ),
    Outcome.RESEMBLES_ROSACEA: (
        "This photo looks more like skin with rosacea",
        "It shows a pattern of redness seen in rosacea. Acne and other rashes can look the same. "
        "A doctor can tell them apart, and can help.",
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
    Reason.SEVERAL_FACES: ("There is more than one face.", "Use a photo of one person."),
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
        "It is at least as like acne and other rashes as it is like rosacea.",
        "The next step is the same.",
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
BROWSER_CANNOT_RUN = (
    "The photo check could not start. Try a newer browser. The questions below still work."
)
NO_CAMERA = "The camera could not start. Allow it in your browser, or choose a photo."
BUSY = "The server has no room for this photo now. Try again in a minute, or use a smaller photo."

COMPARED = "How this face compares"
MEAN_FACES = {"normal": "Average without rosacea", "rosacea": "Average with rosacea"}
FURTHER_MEANS = {"lookalike": "acne and other rashes"}
NO_MEAN_FACE = "Left out to protect privacy"
THIS_FACE = "This face, lined up"
SCALE = (
    "Similarity runs from −1 (opposite) to +1 (the same). "
    "It is not the chance that you have rosacea. "
    "The striped part is too close to call."
)
AMONG = "Where this score falls among the photos that we tested."
WHERE = "What the result came from"
MAP = "The face, with stripes on parts that look like rosacea and dots on parts that do not"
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

QUESTIONS_TITLE = "A few questions"
QUESTIONS_INTRO = "Tick any that are true for you. This is optional, and works with no photo."
NEXT_STEP = "Your next step"
SUMMARY = "Take it to a doctor"
SUMMARY_INTRO = "A one-page summary of your result and your answers."
WITH_PHOTO = "Put my photo in the summary"
