"""The diary's words and rules. It charts what a person reports, and never a photo's score."""

from typing import Any

TITLE = "My skin diary"
INTRO = (
    "Note how your skin is each day, and what may have set it off. It takes about 20 seconds. "
    "After a few weeks, you have a chart to show a doctor."
)
ONLY_HERE = "The diary and its photos stay on this device. They are never sent anywhere."
OTHERS_CAN_SEE = "Anyone who uses this browser can read it."
CAN_BE_CLEARED = (
    "A browser can clear it: when you clear site data, in a private window, when space is low, "
    "or after a week without a visit on an iPhone. Save a backup now and then."
)
PROMISED = "This browser has agreed not to clear it on its own."
NOT_PROMISED = (
    "This browser has not agreed to keep it. Adding this page to your home screen helps. "
    "Save a backup first, as it may start empty there."
)
IN_A_FRAME = "Inside another site, a browser may soon forget the diary. Open it in its own tab."
TURN_ON, INVITE = "Turn on the diary", "Keep a diary of your skin"
INVITE_TEXT = "Find out what sets your skin off."
START, START_WITH_PHOTO = "Open the diary", "Start the diary with this photo"

DAY = "Day"
SKIN_QUESTION, EYES_QUESTION = "How is your skin?", "How are your eyes?"
SKIN = ("Calm", "A bit red", "Flare", "Bad flare")
EYES = ("Fine", "Dry or sore", "Painful")
TRIGGERS_QUESTION = "Did you have any of these?"
TRIGGERS = {
    "sun": "Sun",
    "stress": "Stress",
    "heat": "Heat",
    "wind": "Wind or cold",
    "exercise": "Hard exercise",
    "alcohol": "Alcohol",
    "spice": "Spicy food",
    "hot_drink": "Hot drinks",
}
TREATMENT = "Treatment, if any"
TAKE_PHOTO, PICK_PHOTO, DROP_PHOTO = "Take a photo", "Pick a photo", "Take the photo out"
LINE_UP = "Line up the face"
GHOST = "Your last photo shows faintly on top."
MOVES = {"zoom": "Size", "x": "Left and right", "y": "Up and down", "turn": "Tilt"}
PHOTO = "Diary photo"
SAVE, UNSAVED, SAVED = "Save this day", "Not saved yet.", "This day is saved."
DRAFTS = "Not saved yet:"
DELETE = "Delete this day"

NOTICES = {
    "no_skin": "First choose how your skin is.",
    "blocked": (
        "This browser will not let the diary be stored, so nothing was saved. "
        "Allow site data, or leave the private window."
    ),
    "full": (
        "There is no room on this device, so nothing was saved. "
        "Take the photo out or free some space, and try again."
    ),
    "changed": "This day was changed in another tab. Save again to put this in its place.",
    "no_photo": "This browser cannot open that photo. Use a JPEG, or take a new one.",
    "has_photo": "Today has a photo already, so we kept that one. Take it out to use another.",
    "not_a_backup": "That file is not a diary backup, or it is damaged. Nothing was changed.",
    "damaged": "That backup is damaged. Nothing was changed. Try another copy of it.",
    "newer": "That backup is from a newer version of this page. Nothing was changed.",
    "restored": "The backup is restored.",
    "erased": "Everything is erased from this device.",
}
RESCUE = "Save a backup with this day in it"
QUESTIONS = {
    "delete": ("Delete this day and its photo?", "Yes, delete it"),
    "erase": (
        "Erase the diary, its photos and your self-check? It cannot be undone.",
        "Yes, erase everything",
    ),
    "merge": (
        "Some days differ between the backup and this device. Which should stay?",
        "Those in the backup",
    ),
}
KEEP_MINE, CANCEL = "Those on this device", "Cancel"

WEEKS = "Your weeks"
CHART = "A bar for each day. The taller it is, the worse the skin."
KEY = "A dot is a day with sore eyes. A number is the start of a treatment."
EARLIER, LATER = "Earlier", "Later"
LIST = "See each day"
SKIN_WAS, EYES_WERE = "Skin:", "Eyes:"
COUNTS = "Days noted: {noted}. Flare days: {flares}. Days with sore eyes: {sore}."

PATTERNS = "Triggers and flare days"
COLUMNS = ("Trigger", "Flare days with it", "Flare days without it")
OF = "{count} of {total}"
TOO_FEW = "Too few days to tell"
FOUND = {
    "same_day": "Flares came more often on these days.",
    "next_day": "Flares came more often on the day after: {count} of {total}.",
}
NO_PATTERN = "Nothing stands out from chance yet."
NOT_A_CAUSE = "This shows what came together, not what caused a flare. Talk it over with a doctor."

COMPARE = "Two photos side by side"
FIRST, SECOND = "First photo", "Second photo"
LIGHT = "Light and cameras change how red a face looks."

SHEET_TITLE = "My skin diary: notes for my doctor"
SHEET_INTRO = "One page with your last 12 weeks."
SHEET_NOTE = "The person noted all of this. It is not a diagnosis."
ALL_DAYS = "These counts use every day in the diary."
WITH_PHOTOS = "Put these two photos in the summary"

KEEPING = "Keep it safe"
BACKUP, RESTORE = "Save a backup", "Restore a backup"
BACKUP_NOTE = "The backup is one file with every day and photo. Anyone who has it can read it."
REMIND, REMIND_AT = "Add a daily reminder to my calendar", "Remind me at"
ERASE = "Erase everything"


def rules() -> dict[str, Any]:
    """What the script reads."""
    return {
        "backup": {"format": "rosacea-diary", "version": 1},
        "largestBackup": 500 * 2**20,
        "levels": {"skin": len(SKIN), "eyes": len(EYES)},
        "flareFrom": SKIN.index("Flare"),
        "triggers": list(TRIGGERS),
        # With fewer days with a trigger, or without it, there are too few to tell.
        "fewestDays": 4,
        # The chance of naming any trigger falsely that each pattern may spend, and its delay in
        # days. It is shared among the triggers that have enough days. docs/site.md has the method.
        "patterns": {"same_day": [0.09, 0], "next_day": [0.02, 1]},
        "chartDays": 42,
        "sheetDays": 84,
        "sheetTreatments": 8,
        "photoSide": 1000,
        # The top of the forehead, the chin, and the outer corners of the eyes.
        "landmarks": [10, 152, 33, 263],
        "faceShare": 0.78,
    }
