"""What `train --from` gains in a clinic, and what it does to false alarms elsewhere."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benchmarks.harness import Bench
from benchmarks.results import say
from rosacea import Workspace
from rosacea.core.paths import ROOT
from rosacea.core.results import NORMAL, ROSACEA, Outcome
from rosacea.datasets.dataset import Case, Dataset
from rosacea.datasets.synthetic.demo import demo
from rosacea.methods.adapting import Adapted, values_of
from rosacea.methods.screening import Screening
from rosacea.modelfile import stored
from rosacea.modelfile.model import Model
from tools.build import data

ADDED, DRAWS = {NORMAL: 24, ROSACEA: 12}, 20
COLUMNS = ("the clinic's rosacea", "its normal faces", "everyday photos")


def adapting(bench: Bench) -> None:
    """The share flagged after adding 36 photos, with the middle 95% of 20 draws."""
    sets, workspace = data.read(bench.data), Workspace()
    clinics = {
        "paper/test": sets["paper/test/normal"] + sets["paper/test/rosacea"],
        "demo": demo().cases,
    }
    released = stored.load(ROOT / "tests/fixtures/format-3-screening.onnx")
    parents = {"shipped": values_of(stored.shipped()), "0.4.0": values_of(released)}

    def flagged(model: Model, cases: Sequence[Case]) -> float:
        outcomes = [r.outcome for r in model.judge(cases, workspace) if r.score is not None]
        return outcomes.count(Outcome.RESEMBLES_ROSACEA) / len(outcomes)

    for place, cases in clinics.items():
        found: dict[str, list[list[float]]] = {}
        for seed in range(DRAWS):
            added, *rest = _draw(cases, np.random.default_rng(seed))
            models: dict[str, Model] = {"from nothing": Screening().fit(added, workspace)}
            for name, parent in parents.items():
                models |= {
                    name: parent,
                    f"--from {name}": Adapted(parent).updated(added, workspace),
                }
            for name, model in models.items():
                row = [flagged(model, each) for each in (*rest, sets[data.SET_ASIDE])]
                found.setdefault(name, []).append(row)
        for name, rows in found.items():
            cells = zip(
                COLUMNS, np.mean(rows, 0), *np.quantile(rows, [0.025, 0.975], 0), strict=True
            )
            say(
                f"{place}: {name}",
                "; ".join("{} {:.1%} ({:.1%} to {:.1%})".format(*c) for c in cells),
            )


def _draw(
    cases: Sequence[Case], random: np.random.Generator
) -> tuple[Dataset, list[Case], list[Case]]:
    """The photos to add, and the rosacea and normal photos of the other people."""
    mixed = [cases[index] for index in random.permutation(len(cases)).tolist()]
    added = [
        c for label, count in ADDED.items() for c in [m for m in mixed if m.label == label][:count]
    ]
    people = {case.person for case in added}
    rosacea, normal = (
        [c for c in cases if c.label == n and c.person not in people] for n in (ROSACEA, NORMAL)
    )
    return Dataset("the clinic", tuple(replace(c, split="train") for c in added)), rosacea, normal
