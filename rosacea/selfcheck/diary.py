"""The diary's words and rules. It charts what a person reports, and never a photo's score."""

from typing import Any

TITLE = "My skin diary"
INTRO = "Ten seconds a day. After a few weeks, it helps you answer two questions."
GAINS = {"sun": "What sets my skin off?", "drop": "Is my treatment working?"}
"""By icon."""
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
IN_A_FRAME = "Inside another site, a browser may soon forget the diary."
OWN_TAB = "Open it in its own tab"
TURN_ON, INVITE = "Turn on the diary", "Keep a diary of your skin"
INVITE_TEXT = "Find out what sets your skin off."
START, START_WITH_PHOTO = "Open the diary", "Start the diary with this photo"

TABS = {
    "diary": "Today",
    "diary_calendar": "Calendar",
    "diary_patterns": "Patterns",
    "diary_photos": "Photos",
}
SAVED, DONE = "Saved", "Done"
PAST_DAY = "You are changing an earlier day."

SKIN_QUESTION = "How is your skin?"
SKIN = ("Calm", "Mild", "Flare", "Bad flare")
SYMPTOMS_QUESTION = "What did you notice?"
SYMPTOMS = {
    "flushing": "Flushing or warmth",
    "bumps": "Bumps",
    "burning": "Burning",
    "dry_eyes": "Dry eyes",
    "eye_pain": "Eye pain",
}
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
YOUR_OWN, YOUR_TRIGGERS = "Your own", "Your triggers"
TRIGGERS_HELP = "Change a name, or hide one that you do not need. What you noted is kept."
NEW_TRIGGER, ADD, NAME, SHOWN = "Add a trigger of your own", "Add", "Name", "Show"
NOTE, TYPED = "A note, if you like", "Treatment, as you typed it:"
TAKE_PHOTO, PICK_PHOTO, DROP_PHOTO = "Take a photo", "Pick a photo", "Take the photo out"
PHOTO = "Diary photo"
DELETE = "Delete this day"

TREATMENTS, NEW_TREATMENT = "Your treatments", "Add a treatment"
TREATMENT_NAME, STARTED, STOPPED = "Cream, tablet or other treatment", "Started", "Stopped"
IS_STEROID, DELETE_TREATMENT = "It is a steroid cream", "Delete this treatment"
STILL_ON = "Leave “Stopped” empty while you still use it."
GUESSED = "These dates were worked out from typed entries, and may be off."
SINCE_DATE, WEEK = "Since {date}", "week {number}"
BEFORE, SINCE, DURING = "Before", "Since", "While on it"
TOO_EARLY = "Too early to compare. Note at least 7 days since it started."
NO_TREATMENTS = "Add a treatment to see your flare days before it and since."
COME_AND_GO = (
    "Flares also come and go by themselves, so this cannot show what a treatment did. "
    "Many treatments take weeks to work. Talk to your doctor before you change anything."
)

EARLIER, LATER = "Earlier", "Later"
MISSED, CALENDAR_HELP = "Not noted", "Tap a day to fill it in or change it."
COUNTS = "Days noted: {noted}. Flare days: {flares}."

FINDINGS = {
    "flare:0": "Flares came more often on days with “{trigger}”",
    "flare:1": "Flares came more often on the day after “{trigger}”",
    "mild:0": "Your skin was calm less often on days with “{trigger}”",
    "mild:1": "Your skin was calm less often on the day after “{trigger}”",
}
"""By what was counted, and the delay in days."""
COUNTED = {"flare": "Flare days", "mild": "Days that were not calm"}
FIRM, WATCH = "A clear pattern", "Worth watching: this could still be chance"
WITH, WITHOUT = "With it", "Without it"
OF, NO_DAYS = "{count} of {total}", "Not noted"
TOO_FEW = "Keep going. A trigger needs at least 4 days with it, and 4 without."
NO_PATTERN = "Nothing stands out from chance yet."
NOT_A_CAUSE = "This shows what came together, not what caused it."
ALL_TRIGGERS = "Flare days for each trigger"

NO_PHOTOS = "Add a photo to any day. With two, you can compare them here."
MODES = {"side": "Side by side", "slider": "Slider"}
HOW_SHOWN, SLIDE = "How to show them", "Slide between the photos"
PICK_TWO = "Tap a photo to compare it. Tap it again to keep it in place."
LIGHT = "Light and cameras change how red a face looks."
LINE_UP = "Line up"
LINE_UP_HELP = (
    "Drag and pinch until the face fills the outline. Another photo shows faintly on top."
)
MOVES = {"zoom": "Size", "x": "Left and right", "y": "Up and down", "turn": "Tilt"}

SHEET_TITLE = "Skin diary: summary for a doctor"
PERIOD = "Period"
PERIODS = {"28": "4 weeks", "84": "12 weeks", "365": "A year", "all": "Everything"}
SHEET_NOTE = "Self-reported. Every count is from the period above. It is not a diagnosis."
SHEET = {
    "skin": "Skin, day by day",
    "symptoms": "Days with each symptom",
    "treatments": "Treatments",
    "none": "None reported",
    "triggers": "Triggers",
    "notes": "Latest notes",
    "outside": "None in period",
    "caution": "Before and after only. Treatments may overlap, and flares also come and go.",
    "steroid": "Topical steroid on the face",
}
CHART = "A bar for each day. The taller it is, the worse the skin."
WITH_PHOTOS = "Put two photos in the summary"

KEEPING = "Backup and settings"
BACKUP, RESTORE, CSV = "Save a backup", "Restore a backup", "Save the days as a table (CSV)"
LAST_BACKUP, NO_BACKUP = "Last backup: {date}", "No backup yet"
BACKUP_DUE = "It is time for a backup, in case this browser clears your diary."
BACKUP_NOTE = "The backup is one file with every day and photo. Anyone who has it can read it."
REMIND, REMIND_AT = "Add a daily reminder to my calendar", "Remind me at"
ERASE = "Erase everything"

TROUBLES = {
    "unopened": (
        "The diary could not be opened just now. Nothing was erased. "
        "If this goes on, check that this browser allows site data."
    ),
    "blocked": "Your last changes are not saved yet: this browser would not store them.",
    "full": "Your last changes are not saved yet: there is no room on this device.",
}
RESCUE = "Save a backup with these changes"
NOTICES = {
    "blocked": (
        "This browser would not store the diary, so nothing was changed. "
        "Try again, or check that it allows site data."
    ),
    "full": "There is no room on this device, so nothing was changed.",
    "no_photo": "This browser cannot open that photo. Use a JPEG, or take a new one.",
    "has_photo": "Today has a photo already, so we kept that one. Take it out to use another.",
    "dates": "A treatment cannot stop before it starts. The date was not changed.",
    "has_trigger": "That trigger is in your list already.",
    "has_treatment": "You are using that treatment already. You can change its dates in the list.",
    "reading": "Checking the backup…",
    "not_a_backup": "That file is not a diary backup, or it is damaged. Nothing was changed.",
    "too_large": "That file is over 500 MB, which is too large to restore. Nothing was changed.",
    "damaged": "That backup is damaged. Nothing was changed. Try another copy of it.",
    "newer": "That backup is from a newer version of this page. Nothing was changed.",
    "restored": "The backup is restored.",
    "erased": "Everything is erased from this device.",
}
QUESTIONS = {
    "delete": ("Delete all that you noted on {which}?", {"yes": "Yes, delete it"}),
    "erase": (
        "Erase the diary, its photos and your self-check? It cannot be undone.",
        {"yes": "Yes, erase everything"},
    ),
    "future": (
        "The backup has days that have not come yet: {which}. Check this device's date. "
        "If you restore them, they count only once they have come.",
        {"all": "Restore them too", "past": "Leave them out"},
    ),
    "merge": (
        "These differ between the backup and this device: {which}. Which should stay? "
        "A photo or a note that only one of them has is kept.",
        {"mine": "Those on this device", "theirs": "Those in the backup"},
    ),
}
"""Each question, with its answers by name."""
CANCEL = "Cancel"

_STEROIDS = (
    r"(?<!non.|non|nicht.|no )e?steroid|[ck]orti[scz]|(meth?ason|clobetas|mometason|triamcinolon|"
    r"fluticason|fluocino|desonid|prednicarb|methylprednisolon|eumovate|betnovate|dermovate|"
    r"elocon|advantan|locoid|daktacort|fucibet)"
)


def rules() -> dict[str, Any]:
    """What the script reads. docs/diary.md gives the method behind the findings."""
    return {
        "backup": {"format": "rosacea-diary", "version": 2},
        "largestBackup": 500 * 2**20,
        # A backup is due once this many days were noted after the last one.
        "backupDays": 14,
        "levels": len(SKIN),
        # The least level of skin that each kind of finding counts.
        "counted": {"flare": SKIN.index("Flare"), "mild": SKIN.index("Mild")},
        "symptoms": list(SYMPTOMS),
        "triggers": list(TRIGGERS),
        # A trigger is tested once there are this many days with it, and as many without.
        "fewestDays": 4,
        # The p-value that a finding needs, which is shared among the triggers that are tested. It
        # shrinks once the diary is longer than `youngDays`, since people keep looking.
        "limits": {"firm": 0.003, "watch": 0.1},
        "youngDays": 56,
        # Each delay in days, and its share of those limits.
        "delays": [[0, 1], [1, 0.4]],
        # Days are compared within stretches this long, so that a season does not pass for a cause.
        "stretchDays": 56,
        # The days before a treatment that are set beside it.
        "beforeDays": 84,
        # A treatment that goes on is compared once this many of its days are noted.
        "fewestSince": 7,
        # The diary's facts for advice.py come from its last `days`, if it was used `within` days.
        "lately": {"days": 28, "within": 60, "flares": 8, "flareSpan": 14, "dryEyes": 7},
        "steroids": _STEROIDS,
        # In a diary of format 1, a treatment had stopped if this many entries in a row lack it.
        "stoppedAfter": 8,
        "pastDayMinutes": 10,
        "sheetNotes": 5,
        "galleryPage": 12,
        "photoSide": 1000,
        "frameLimits": {"zoom": (0.5, 10), "x": (0, 1), "y": (0, 1), "turn": (-45, 45)},
        # The top of the forehead, the chin, and the outer corners of the eyes.
        "landmarks": [10, 152, 33, 263],
        "faceShare": 0.78,
    }
