"""Measures the shipped model, for the tables of its card."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, compress, product
from typing import Any

import numpy as np

from rosacea.core.results import Outcome, Reason
from rosacea.core.tables import Rows
from rosacea.datasets.dataset import Case
from rosacea.datasets.synthetic import changes, paint
from rosacea.evaluation import metrics
from rosacea.modelfile.card import FEWEST_PEOPLE
from tools.build.data import (
    BAND,
    FOLDED,
    LIGHTING,
    RASHES,
    REAL_ROSACEA,
    SET_ASIDE,
    STUDIO,
    TAUGHT,
    UNTOUCHED,
)
from tools.build.fitting import Trained
from tools.build.variations import Variation, plain, redness
from tools.build.variations.confounds import CONFOUNDS, OBSTACLES, POOR_COPIES, TURNS

CLEARED, UNCLEAR, FLAGGED, UNUSABLE = Outcome
ORDINARY = (SET_ASIDE, "paper/test/normal", *STUDIO, "freckles")


def share(members: np.ndarray | Sequence[bool], cases: Sequence[Case]) -> str:
    estimate = metrics.share(members, [case.person for case in cases])
    return f"{int(np.sum(members))} = {estimate.percent()}" if estimate else "–"


def counted(trained: Trained, cases: Sequence[Case], *change: Any) -> dict[str, object]:
    """The outcomes of these photos, or of a named variation of them, as shares of those judged."""
    results = trained.results(cases, *change)
    usable = [result.outcome != UNUSABLE for result in results]
    cases, results = [*compress(cases, usable)], [*compress(results, usable)]
    return {
        "judged": f"{len(cases)} of {len(usable)}",
        "flagged": share([r.outcome == FLAGGED for r in results], cases),
        "named as another rash": share([r.reason == Reason.LOOKALIKE for r in results], cases),
        "cleared": share([r.outcome == CLEARED for r in results], cases),
    }


def in_short(trained: Trained) -> Rows:
    kinds = {
        "rosacea, the paper's test set": ["paper/test/rosacea"],
        "rosacea, atlas and web †": REAL_ROSACEA,
        "ordinary skin, the paper's test set": ["paper/test/normal"],
        "ordinary skin, everyday photos": [SET_ASIDE],
        "ordinary skin, studio and indoor photos †": STUDIO,
        "acne †": ["acne"],
    }
    return [{"photos of": k, **counted(trained, trained.photos.of(*v))} for k, v in kinds.items()]


def by_set(trained: Trained) -> Rows:
    photos = trained.photos
    others = [name for name in photos.sets if name not in (*TAUGHT, *UNTOUCHED)]
    sets = {name: photos.of(name) for name in (*FOLDED, *others)} | {
        "bare and unsmiling: bare-faces, london neutral": photos.of("bare-faces") + photos.london(),
        "all ordinary, without the band and selfies": photos.of(*ORDINARY),
        "all real rosacea": photos.of("paper/test/rosacea", *REAL_ROSACEA),
        "all rashes": photos.of(*RASHES),
    }
    return [{"set": name, **counted(trained, cases)} for name, cases in sets.items()]


def by_group(trained: Trained) -> Rows:
    rows = []
    for name in (SET_ASIDE, "london", "portraits"):
        cases = trained.photos.of(name)
        for group in sorted({pair for case in cases for pair in case.groups.items()}):
            members = [case for case in cases if group in case.groups.items()]
            if len({case.person for case in members}) >= FEWEST_PEOPLE:
                row = {"set": name.split(",")[0], "group": ": ".join(group)}
                rows.append(row | counted(trained, members))
    return rows


def skin_tone(trained: Trained) -> Rows:
    everyday, rows = trained.usable(SET_ASIDE), []
    for strength, group in product((1.0, 0.6), ("Black", "White")):
        cases = [case for case in everyday if case.groups["group"] == group]
        painted = counted(trained, cases, f"flushed {strength}", redness.flushed(strength))
        rows.append({"strength": strength, "group": group, **painted})
    return rows


def same_person(trained: Trained) -> Rows:
    rows = []
    for what, names in {
        "light": LIGHTING,
        "distance, pose": ("distance",),
        "smile": ("london",),
    }.items():
        cases = trained.photos.of(*names)
        people: dict[str, list[int]] = {}
        for case, outcome in zip(cases, trained.outcomes(cases), strict=True):
            people.setdefault(case.person, []).append(outcome)
        usual = [o == Counter(seen).most_common(1)[0][0] for seen in people.values() for o in seen]
        pairs = [{a, b} for seen in people.values() for a, b in combinations(seen, 2)]
        rows.append(
            {
                "what varies": what,
                "people": len(people),
                "photos with the person's usual outcome": share(usual, cases),
                "pairs": len(pairs),
                "same outcome": f"{np.mean([len(pair) == 1 for pair in pairs]):.1%}",
                "opposite verdicts": f"{pairs.count({CLEARED, FLAGGED}) / len(pairs):.1%}",
            }
        )
    return rows


def poor_copies(trained: Trained) -> Rows:
    cases = trained.usable(*REAL_ROSACEA)
    trials = {"nothing": plain(np.copy), **POOR_COPIES}
    trials["the skin painted over"] = lambda pixels, landmarks, _: paint.painted_over(
        pixels, landmarks
    )
    return [{"change": name, **counted(trained, cases, name, v)} for name, v in trials.items()]


def stability(trained: Trained) -> Rows:
    cases = _ordinary_sample(trained) + trained.usable(*REAL_ROSACEA)[::2]
    before, rows = trained.outcomes(cases, "nothing", plain(np.copy)), []
    decided = np.isin(before, (CLEARED, FLAGGED))
    for name, change in (changes.CHANGES | TURNS).items():
        after = trained.outcomes(cases, name, plain(change))
        rows.append(
            {
                "change": name,
                f"reversed, of {decided.sum()} verdicts": share(
                    (after == FLAGGED - before)[decided], list(compress(cases, decided))
                ),
                f"changed, of {len(cases)} outcomes": share(after != before, cases),
            }
        )
    return rows


def confounds(trained: Trained) -> Rows:
    cases, trials = _ordinary_sample(trained), {"nothing": plain(np.copy), **CONFOUNDS}
    return [{"put on": name, **counted(trained, cases, name, v)} for name, v in trials.items()]


def obstacles(trained: Trained) -> Rows:
    rosacea, ordinary = trained.usable(*REAL_ROSACEA), _ordinary_sample(trained)[::3]
    rows = []
    for name, obstacle in OBSTACLES.items():
        red, plain_faces = (
            trained.outcomes(cases, name, obstacle) for cases in (rosacea, ordinary)
        )
        rows.append(
            {
                "obstacle": name,
                f"refused, of all {len(red) + len(plain_faces)}": share(
                    np.r_[red, plain_faces] == UNUSABLE, rosacea + ordinary
                ),
                f"cleared, of {len(red)} with rosacea": share(red == CLEARED, rosacea),
                f"flagged, of {len(plain_faces)} ordinary": share(plain_faces == FLAGGED, ordinary),
            }
        )
    return rows


def even_redness(trained: Trained) -> Rows:
    cases, skin = trained.photos.london(), paint.whole_skin()

    def even(strength: float) -> Variation:
        return lambda p, landmarks, _: paint.redden(
            p, paint.onto(strength * skin, landmarks, p.shape)
        )

    trials = {f"skin alone, strength {strength}": even(strength) for strength in (0.25, 0.4, 0.6)}
    trials["the same colour as a cast, strength 0.4"] = plain(
        changes.lit(*np.exp(-0.4 * paint.BLOOD))
    )
    return [{"reddened": name, **counted(trained, cases, name, v)} for name, v in trials.items()]


def _ordinary_sample(trained: Trained) -> list[Case]:
    photos = trained.photos
    return (
        photos.london()[::2]
        + trained.usable("portraits")[::4]
        + trained.usable("bare-faces")
        + trained.usable(BAND)[::20]
    )


TABLES = (
    in_short,
    by_set,
    by_group,
    skin_tone,
    same_person,
    poor_copies,
    stability,
    confounds,
    obstacles,
    even_redness,
)
