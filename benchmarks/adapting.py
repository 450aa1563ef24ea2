"""What `train --from` gains, on sources that the model to start from has never seen."""

from dataclasses import replace

import numpy as np

from benchmarks.harness import Bench, say
from rosacea import Workspace
from rosacea.datasets.dataset import Case, Dataset
from rosacea.evaluation.scoring import Evaluation
from rosacea.methods.adapting import Adapted
from rosacea.methods.screening import Screening
from tools.build import data, training
from tools.build.photos import Photos

CLINIC = {"fairface": 24, "rosacea, web": 12}
"""The sources that play the clinic, and how many photos of each it adds."""
DRAWS = 20
FIGURES = ("auc", "recall", "false_alarm_rate")


def adapting(bench: Bench) -> None:
    photos = Photos(data.read(bench.data), workspace := Workspace())
    before = training.fit(photos, photos.of(*CLINIC))
    elsewhere = photos.of("paper/test/normal", "paper/test/rosacea")
    found: dict[str, list[list[float]]] = {}
    for seed in range(DRAWS):
        added, rest = _draw(photos, np.random.default_rng(seed))
        clinic = Dataset("the clinic", tuple(added))
        models = {
            "as it was": before,
            "--from": Adapted(before).fit(clinic, workspace),
            "from nothing": Screening().fit(clinic, workspace),
        }
        for place, cases in (("the clinic's other people", rest), ("paper/test", elsewhere)):
            for name, model in models.items():
                metrics = Evaluation(cases, model.judge(cases, workspace)).metrics
                row = [estimate.value for key in FIGURES if (estimate := metrics[key])]
                found.setdefault(f"{place}: {name}", []).append(row)
    say("photos of the clinic's other people", str(np.bincount([case.label for case in rest])))
    for name, rows in found.items():
        low, high = np.quantile(rows, [0.025, 0.975], axis=0)
        cells = zip(FIGURES, np.mean(rows, axis=0), low, high, strict=True)
        say(name, "; ".join("{} {:.3f} ({:.3f} to {:.3f})".format(*cell) for cell in cells))


def _draw(photos: Photos, random: np.random.Generator) -> tuple[list[Case], list[Case]]:
    added = [
        replace(photos.usable(name)[index], split="train")
        for name, count in CLINIC.items()
        for index in random.choice(len(photos.usable(name)), count, replace=False)
    ]
    people = {case.person for case in added}
    return added, [case for case in photos.of(*CLINIC) if case.person not in people]
