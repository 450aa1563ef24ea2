"""Measures the shipped model, for the tables of its card."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, compress

import numpy as np

from rosacea.core.results import Outcome, Reason
from rosacea.core.tables import Rows
from rosacea.datasets.dataset import Case
from rosacea.datasets.synthetic import changes, paint
from rosacea.evaluation import metrics
from rosacea.modelfile.card import FEWEST_PEOPLE
from tools.build.data import FITTED, LIGHTING, LOOKALIKES, ORDINARY, REAL_ROSACEA, UNTOUCHED
from tools.build.photos import Photos
from tools.build.training import Trained, fit
from tools.build.variations import Variation, plain, redness
from tools.build.variations.confounds import CONFOUNDS, OBSTACLES, POOR_COPIES, TURNS

CLEARED, UNCLEAR, FLAGGED, UNUSABLE = Outcome
SOURCES = [*((name,) for name in (*ORDINARY, *REAL_ROSACEA) if name not in LIGHTING), LIGHTING]
"""The two lighting sets are one source."""


def share(members: np.ndarray | Sequence[bool], cases: Sequence[Case]) -> str:
    estimate = metrics.share(members, [case.person for case in cases])
    return f"{int(np.sum(members))} = {estimate.percent()}" if estimate else "–"


def counted(outcomes: np.ndarray, cases: Sequence[Case]) -> dict[str, object]:
    return {
        "photos": len(outcomes),
        "flagged": share(outcomes == FLAGGED, cases),
        "cleared": share(outcomes == CLEARED, cases),
        "unclear": int(np.sum(outcomes == UNCLEAR)),
        "unusable": int(np.sum(outcomes == UNUSABLE)),
    }


def untouched(trained: Trained) -> Rows:
    sets = {name: trained.photos.of(name) for name in UNTOUCHED}
    return [
        {"set": name, **counted(trained.outcomes(cases), cases)} for name, cases in sets.items()
    ]


def by_set(trained: Trained) -> Rows:
    photos = trained.photos
    names = [*FITTED, *(name for name in photos.sets if name not in (*FITTED, *UNTOUCHED))]
    return _with_totals(photos, {name: trained.outcomes(photos.of(name)) for name in names})


def by_source(trained: Trained) -> Rows:
    photos, outcomes = trained.photos, {}
    for names in SOURCES:
        model = fit(photos, photos.of(*names))
        for name in names:
            results = model.decide(photos.measured(photos.of(name)))
            outcomes[name] = np.array([result.outcome for result in results])
    return _with_totals(photos, outcomes)


def _with_totals(photos: Photos, outcomes: dict[str, np.ndarray]) -> Rows:
    rosacea = np.concatenate([outcomes[name] for name in REAL_ROSACEA])
    ordinary = counted(np.concatenate([outcomes[name] for name in ORDINARY]), photos.of(*ORDINARY))
    equally = {
        title: f"{np.mean([np.mean(outcomes[name] == outcome) for name in ORDINARY]):.1%}"
        for title, outcome in (("flagged", FLAGGED), ("cleared", CLEARED))
    }
    return [
        *({"set": name, **counted(each, photos.of(name))} for name, each in outcomes.items()),
        {
            "set": "all real rosacea that is judged",
            **counted(rosacea[rosacea != UNUSABLE], photos.usable(*REAL_ROSACEA)),
        },
        {"set": "all ordinary", **ordinary},
        {"set": "the same, each set weighted equally", **dict.fromkeys(ordinary), **equally},
    ]


def by_group(trained: Trained) -> Rows:
    rows = []
    for names in (("fairface", "fairface, set aside"), ("london",), ("portraits",)):
        cases = trained.photos.of(*names)
        outcomes = trained.outcomes(cases)
        for group in sorted({pair for case in cases for pair in case.groups.items()}):
            members = np.array([group in case.groups.items() for case in cases])
            chosen = list(compress(cases, members))
            if len({case.person for case in chosen}) >= FEWEST_PEOPLE:
                rows.append(
                    {
                        "set": names[0],
                        "group": ": ".join(group),
                        **counted(outcomes[members], chosen),
                    }
                )
    return rows


def lookalikes(trained: Trained) -> Rows:
    rows = []
    for title, names in {"look-alikes": LOOKALIKES, "real rosacea": REAL_ROSACEA}.items():
        cases = trained.photos.of(*names)
        flagged = list(compress(cases, trained.outcomes(cases) == FLAGGED))
        marked = share([r.reason == Reason.LOOKALIKE for r in trained.results(flagged)], flagged)
        rows.append(
            {"photos of": title, "flagged": len(flagged), "with the reason lookalike": marked}
        )
    return rows


def skin_tone(trained: Trained) -> Rows:
    everyday = trained.photos.usable("fairface", "fairface, set aside")
    rows = []
    for strength in (0.6, 1.0):
        row: dict[str, object] = {"strength": strength}
        for group in ("Black", "White"):
            cases = [case for case in everyday if case.groups["group"] == group]
            outcomes = _after(trained, cases, f"flushed {strength}", redness.flushed(strength))
            row[f"{group}, of {len(cases)}"] = share(outcomes == FLAGGED, cases)
        rows.append(row)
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
    cases = trained.photos.usable(*REAL_ROSACEA)
    trials = {"nothing": plain(np.copy), **POOR_COPIES}
    return [
        {"change": name, **counted(_after(trained, cases, name, v), cases)}
        for name, v in trials.items()
    ]


def stability(trained: Trained) -> Rows:
    cases = _ordinary_sample(trained) + trained.photos.usable(*REAL_ROSACEA)[::2]
    before, rows = _after(trained, cases, "nothing", plain(np.copy)), []
    decided = np.isin(before, (CLEARED, FLAGGED))
    for name, change in (changes.CHANGES | TURNS).items():
        after = _after(trained, cases, name, plain(change))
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
    cases = _ordinary_sample(trained)
    trials = {
        name: trained.results(cases, trained.photos.varied(cases, name, variation))
        for name, variation in {"nothing": plain(np.copy), **CONFOUNDS}.items()
    }
    rows = []
    for name, results in trials.items():
        pairs = zip(trials["nothing"], results, strict=True)
        moves = [b.score - a.score for a, b in pairs if a.score is not None and b.score is not None]
        outcomes = np.array([result.outcome for result in results])
        rows.append(
            {
                "put on": name,
                **counted(outcomes, cases),
                "mean change of score": f"{np.mean(moves):+.3f}",
            }
        )
    return rows


def obstacles(trained: Trained) -> Rows:
    rosacea, ordinary = trained.photos.usable(*REAL_ROSACEA), _ordinary_sample(trained)[::3]
    rows = []
    for name, obstacle in OBSTACLES.items():
        red, plain_faces = (_after(trained, cases, name, obstacle) for cases in (rosacea, ordinary))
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
        return lambda p, marks, _: paint.redden(p, paint.onto(strength * skin, marks, p.shape))

    trials = {f"skin alone, strength {strength}": even(strength) for strength in (0.25, 0.4, 0.6)}
    trials["the same colour as a cast, strength 0.4"] = plain(
        changes.lit(*np.exp(-0.4 * paint.BLOOD))
    )
    return [
        {"reddened": name, **counted(_after(trained, cases, name, v), cases)}
        for name, v in trials.items()
    ]


def _after(trained: Trained, cases: list[Case], name: str, variation: Variation) -> np.ndarray:
    return trained.outcomes(cases, trained.photos.varied(cases, name, variation))


def _ordinary_sample(trained: Trained) -> list[Case]:
    photos = trained.photos
    return (
        photos.london()[::2]
        + photos.usable("portraits")[::4]
        + photos.usable("bare-faces")
        + photos.usable("fairface")[::18]
    )


TABLES = (
    untouched,
    by_set,
    by_source,
    by_group,
    lookalikes,
    skin_tone,
    same_person,
    poor_copies,
    stability,
    confounds,
    obstacles,
    even_redness,
)
