"""Chooses a model's threshold on validation photos."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rosacea.core.errors import RosaceaError
from rosacea.core.results import CLASSES, DOUBTS, NORMAL, ROSACEA, Reason
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset
from rosacea.evaluation.scoring import Evaluation
from rosacea.evaluation.selection import Skipped, fair_cases
from rosacea.methods.fitted import at_threshold
from rosacea.modelfile.model import Model

KINDS = ("sensitivity", "specificity", "threshold")


@dataclass(frozen=True)
class Target:
    """A sensitivity or specificity to reach among usable photos, or a threshold as it is."""

    kind: str
    value: float
    strict: bool = True
    """False in a replay, which must also repeat a target that an earlier release accepted."""

    def __post_init__(self) -> None:
        if not isinstance(self.value, (int, float, np.number)) or not math.isfinite(self.value):
            raise RosaceaError(f"A {self.kind} must be a number, not {self.value}.")
        if self.is_chosen and not 0 < self.value <= 1:
            raise RosaceaError(f"{self.kind} is a share such as 0.95, not {self.value}.")

    def __str__(self) -> str:
        return (
            f"{100 * self.value:g}% {self.kind}" if self.is_chosen else f"threshold {self.value:g}"
        )

    @classmethod
    def of(cls, **values: float | None) -> Target | None:
        """The one of `KINDS` that is given, if any is."""
        given = [cls(kind, value) for kind, value in values.items() if value is not None]
        if len(given) > 1:
            raise RosaceaError(f"Give {given[0].kind} or {given[1].kind}, not both.")
        return given[0] if given else None

    @property
    def is_chosen(self) -> bool:
        return self.kind != "threshold"

    def applied(
        self,
        model: Model,
        data: Dataset,
        workspace: Workspace,
        in_unit: Callable[[Evaluation], Evaluation],
    ) -> Model:
        """The model with the threshold that meets this target on val, in the study's unit."""
        if not self.is_chosen:
            return at_threshold(model, float(self.value), "which was set by hand")
        cases, skipped = fair_cases(model.card, data, "val")
        # Where nothing is flagged, what is still unclear can be cleared at no threshold.
        # A face that is named as another rash is not flagged at any either.
        lax = at_threshold(model, 1e30, "")
        found = in_unit(Evaluation.of(data, cases, lax.judge(cases, workspace), skipped, lax.card))
        label, sign = (ROSACEA, 1) if self.kind == "sensitivity" else (NORMAL, -1)
        usable = [(c, r) for c, r in found if c.label == label and r.score is not None]
        never = (Reason.LOOKALIKE,) if sign > 0 else (Reason.LOOKALIKE, *DOUBTS)
        able = np.array([r.score for _, r in usable if r.reason not in never])
        needed = max(math.ceil(round(self.value * len(usable), 9)), 1)
        where = f"usable {CLASSES[label]} {found.units} in the val split of {data.name}"
        if self.strict and usable:
            self._require_enough(
                len({case.person for case, _ in usable}), CLASSES[label], data.name, skipped
            )
        if not usable:
            raise RosaceaError(f"There are no {where}.")
        if len(able) < (needed if self.strict else 1):
            raise RosaceaError(
                f"This model cannot give {self}. Some photos are unclear at every threshold, "
                f"so its best is {len(able) / len(usable):.1%}: "
                f"{len(able)} of the {len(usable)} {where}."
            )
        cut = _below(np.sort(sign * able)[-min(needed, len(able))], sign * found.scored[1])
        met = f"{np.sum(sign * able > cut)} of the {len(usable)} {where}"
        return at_threshold(model, sign * cut, f"chosen for {self}: it is right on {met}", cases)

    def _require_enough(self, people: int, name: str, data: str, skipped: Skipped) -> None:
        """Even with no miss, n people show at most 0.05^(1/n): the exact one-sided 95% bound."""
        if self.value <= (most := 0.05 ** (1 / people)):
            return
        needs = (
            f"That takes {math.ceil(math.log(0.05) / math.log(self.value))}"
            if self.value < 1
            else "No number can"
        )
        raise RosaceaError(
            f"The val split of {data} has {people} people with usable {name} photos, too few to "
            f"show {self}. {needs}. These can show at most {math.floor(100 * most)}%. "
            f"{skipped}".strip(),
            python="Aim lower, put more people in val, or give a threshold.",
            command="Aim lower, put more people in val, or give --threshold.",
            page="Aim lower, or keep a threshold that you have tried.",
        )


def _below(last: float, every: np.ndarray) -> float:
    """A cut half way from this score to the next lower one."""
    lower = every[every < last]
    return float((last + lower.max()) / 2 if len(lower) else last - 1e-3 * (abs(last) or 1))
