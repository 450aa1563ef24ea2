"""Measures the shipped model, for the tables of its card."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import combinations

import numpy as np

from rosacea.build import nuisance
from rosacea.build.confounds import CONFOUNDS
from rosacea.build.data import FITTED, Variation, plain
from rosacea.build.training import Trained, fit
from rosacea.core.results import Outcome
from rosacea.core.tables import Rows
from rosacea.datasets.dataset import Case
from rosacea.datasets.synthetic import changes, paint
from rosacea.evaluation import metrics
from rosacea.modelfile.card import FEWEST_PEOPLE

NORMAL, UNCLEAR, ROSACEA, UNUSABLE = Outcome
ORDINARY = ("london", "portraits", "dev/bare-faces", "dev/lighting", "distance")
TURNS: dict[str, changes.Change] = {
    "mirrored": np.fliplr,
    "on its side": np.rot90,
    "upside down": partial(np.rot90, k=2),
}


def share(members: np.ndarray | Sequence[bool]) -> str:
    count, total = int(np.sum(members)), len(members)
    e = metrics.proportion(count, total)
    return f"{count} = {e.percent()}" if e else "–"


def counted(outcomes: np.ndarray) -> dict[str, object]:
    return {
        "photos": len(outcomes),
        "flagged": share(outcomes == ROSACEA),
        "cleared": share(outcomes == NORMAL),
        "unclear": int(np.sum(outcomes == UNCLEAR)),
        "unusable": int(np.sum(outcomes == UNUSABLE)),
    }


def by_set(trained: Trained) -> Rows:
    sets = {**trained.photos.sets, "all ordinary development sets": trained.photos.of(*ORDINARY)}

    def seen(name: str) -> str:
        return "see above" if "test" in name else "yes; out of fold" if name in FITTED else "yes"

    return [
        {"set": name, "in view": seen(name), **counted(trained.outcomes(cases))}
        for name, cases in sets.items()
    ]


def by_source(trained: Trained) -> Rows:
    rows = []
    for name in ("london", "portraits"):
        cases = trained.photos.sets[name]
        results = fit(trained.photos, cases).judge(cases, trained.photos.workspace)
        rows.append({"left out": name, **counted(np.array([r.outcome for r in results]))})
    return rows


def by_group(trained: Trained) -> Rows:
    rows = []
    for name in ("london", "portraits"):
        cases = trained.photos.sets[name]
        outcomes = trained.outcomes(cases)
        for group in sorted({pair for case in cases for pair in case.groups.items()}):
            members = np.array([group in case.groups.items() for case in cases])
            people = len({case.person for case in np.array(cases)[members]})
            if people < FEWEST_PEOPLE:
                continue
            rows.append(
                {
                    "set": name,
                    "group": ": ".join(group),
                    "people": people,
                    **counted(outcomes[members]),
                }
            )
    return rows


def stability(trained: Trained) -> Rows:
    cases = _ordinary_sample(trained) + trained.photos.sets["dev/rosacea"]
    before, rows = trained.outcomes(cases), []
    decided = np.isin(before, (NORMAL, ROSACEA))
    for name, change in (changes.CHANGES | TURNS).items():
        after = trained.outcomes(cases, trained.photos.varied(cases, name, plain(change)))
        rows.append(
            {
                "change": name,
                f"reversed, of {decided.sum()} verdicts": share(
                    (after == ROSACEA - before)[decided]
                ),
                f"changed, of {len(cases)} outcomes": share(after != before),
            }
        )
    return rows


def confounds(trained: Trained) -> Rows:
    cases = _ordinary_sample(trained)
    scores = [result.score for result in trained.results(cases)]
    rows = [{"put on": "nothing", **counted(trained.outcomes(cases)), "mean change of score": "–"}]
    for name, variation in CONFOUNDS.items():
        results = trained.results(cases, trained.photos.varied(cases, name, variation))
        pairs = zip(scores, results, strict=True)
        moves = [r.score - score for score, r in pairs if score is not None and r.score is not None]
        outcomes = np.array([result.outcome for result in results])
        rows.append(
            {"put on": name, **counted(outcomes), "mean change of score": f"{np.mean(moves):+.3f}"}
        )
    return rows


def even_redness(trained: Trained) -> Rows:
    cases, skin = trained.photos.london(), paint.whole_skin()

    def even(strength: float) -> Variation:
        return lambda p, marks: paint.redden(p, paint.onto(strength * skin, marks, p.shape))

    trials = {f"skin alone, strength {strength}": even(strength) for strength in (0.25, 0.4, 0.6)}
    trials["the same colour as a cast, strength 0.4"] = plain(
        changes.lit(*np.exp(-0.4 * paint.BLOOD))
    )
    return [
        {
            "reddened": name,
            **counted(trained.outcomes(cases, trained.photos.varied(cases, name, trial))),
        }
        for name, trial in trials.items()
    ]


def skin_tone(trained: Trained) -> Rows:
    def flagged(cases: list[Case], strength: float) -> str:
        outcomes = []
        for seed in range(3):
            redden = partial(paint.with_rosacea, strength=strength, seed=seed)
            measured = trained.photos.varied(cases, f"redness {strength} {seed}", redden)
            outcomes += trained.outcomes(cases, measured).tolist()
        return share(np.array(outcomes) == ROSACEA)

    groups = dict(zip(("darkest", "lightest"), nuisance.tone_groups(trained.photos), strict=True))
    return [
        {"strength": strength}
        | {
            f"{name} {len(cases) // 2} people, of {3 * len(cases)}": flagged(cases, strength)
            for name, cases in groups.items()
        }
        for strength in (0.3, 0.45, 0.6, 0.9)
    ]


def same_person(trained: Trained) -> Rows:
    rows = []
    for name, what in (
        ("dev/lighting", "light"),
        ("distance", "distance, pose"),
        ("london", "smile"),
    ):
        cases = trained.photos.sets[name]
        people: dict[str, list[int]] = {}
        for case, outcome in zip(cases, trained.outcomes(cases), strict=True):
            people.setdefault(case.person, []).append(outcome)
        usual = [o == Counter(seen).most_common(1)[0][0] for seen in people.values() for o in seen]
        pairs = [{a, b} for seen in people.values() for a, b in combinations(seen, 2)]
        rows.append(
            {
                "set": name,
                "what varies": what,
                "people": len(people),
                "photos with the person's usual outcome": share(usual),
                "pairs": len(pairs),
                "same outcome": f"{np.mean([len(pair) == 1 for pair in pairs]):.1%}",
                "opposite verdicts": f"{pairs.count({NORMAL, ROSACEA}) / len(pairs):.1%}",
            }
        )
    return rows


def _ordinary_sample(trained: Trained) -> list[Case]:
    sets = trained.photos.sets
    return trained.photos.london() + sets["portraits"][::2] + sets["dev/bare-faces"]


TABLES = (by_set, by_source, by_group, stability, confounds, even_redness, skin_tone, same_person)
