"""Lists a data set's photos with a run's results, finds some among them, and goes through them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rosacea.app.lab import pictures
from rosacea.app.lab.sets import EXCLUDED, LabData
from rosacea.app.lab.state import Lab, LabRun
from rosacea.core.results import CLASSES, VERDICTS, Outcome, Result
from rosacea.datasets.dataset import Case, Dataset
from rosacea.evaluation import groups
from rosacea.evaluation.scoring import CALLED

RIGHT, WRONG, UNDECIDED = "right", "wrong", "undecided"
OUTCOMES = (WRONG, UNDECIDED, RIGHT, *(f"called {name}" for name in CALLED))
ORDERS = ("name", "highest score", "lowest score")


class GalleryItem(NamedTuple):
    """A photo as a gallery shows it. It holds no pixels, so a closed page may keep it."""

    name: str
    digest: str
    label: str
    split: str
    results: Mapping[str, Result]
    """By caption. There are several where runs are compared, and none where none may be shown."""
    note: str = ""

    @classmethod
    def of(cls, case: Case, label: str, results: Mapping[str, Result | None]) -> GalleryItem:
        known = {caption: result for caption, result in results.items() if result}
        return cls(case.name, case.digest, label, case.split, known)

    @property
    def result(self) -> Result | None:
        return next(iter(self.results.values()), None)


def verdict(label: str, outcome: Outcome) -> str:
    """Another rash is called wrongly if it is flagged, and rightly if it is cleared."""
    if outcome not in VERDICTS:
        return UNDECIDED
    return RIGHT if outcome == VERDICTS[label == CLASSES[1]] else WRONG


def items(data: Dataset, pairs: Iterable[tuple[Case, Result | None]]) -> list[GalleryItem]:
    return [GalleryItem.of(case, data.classes[case.label], {"": result}) for case, result in pairs]


def every_photo(lab_data: LabData, lab_run: LabRun | None) -> list[GalleryItem]:
    """Each under its label of now. Where the run has a result, that is shown too."""
    data, unusable = lab_data.data, lab_data.unusable or {}
    results = lab_run.results if lab_run else {}
    listed = []
    for case in data.cases:
        in_run = lab_run.run.data.find(case.name, case.digest) if lab_run else None
        result = results.get(case.name) if in_run else None
        if not result and case.name in unusable:
            result = Result.unusable(unusable[case.name])
        shown = GalleryItem.of(in_run or case, lab_data.label_of(case, ""), {"": result})
        was = data.classes[case.label]
        listed.append(shown if shown.label == was else shown._replace(note=f"was {was}"))
    return listed


@dataclass
class Slideshow:
    """A list that is being gone through, case by case. Like its items, it holds no photo."""

    data: str
    run: int | None
    items: list[GalleryItem]
    place: int = 0
    pressed: int = 0
    """How many presses it has acted on."""

    def find(self, lab: Lab, photo: GalleryItem | Case) -> Case | None:
        """A run keeps its photos even after they have left the set."""
        lab_data, lab_run = lab.sets.get(self.data), lab.runs.get(self.run or 0)
        if not lab_data or (self.run and not lab_run):
            return None
        sets = filter(None, (lab_run.run.data if lab_run else None, lab_data.loaded))
        return next(filter(None, (data.find(photo.name, photo.digest) for data in sets)), None)

    def labels(self, lab: Lab) -> dict[str, str]:
        """The label that each key gives."""
        loaded = lab.sets[self.data].loaded
        return (
            {str(n): name for n, name in enumerate(loaded.classes, 1)} | {"x": EXCLUDED}
            if loaded
            else {}
        )

    def catch_up(self, lab: Lab, presses: Sequence[str]) -> None:
        """Act on those that are new, each on the photo that the earlier ones have led to."""
        for key in presses[self.pressed :]:
            self.pressed += 1
            if case := self.find(lab, self.items[self.place]):
                self._press(lab, case, key)

    def _press(self, lab: Lab, case: Case, key: str) -> None:
        lab_data, lab_run = lab.sets[self.data], lab.runs.get(self.run or 0)
        if step := {"arrowleft": -1, "arrowright": 1}.get(key):
            self.place = min(max(self.place + step, 0), len(self.items) - 1)
        elif label := self.labels(lab).get(key):
            lab_data.edit({case.name: case.digest}, None if label == EXCLUDED else label)
        elif key == "u":
            lab_data.change({case.name: None})
        elif lab_run and key.startswith("near"):
            # A neighbour joins the list after this case, so that Previous leads back.
            for each in pictures.detail(lab, case, lab_run).result().neighbours:
                if key == f"near {each.digest}" and (near := self.find(lab, each)):
                    self.place += 1
                    self.items.insert(
                        self.place, GalleryItem.of(near, lab_run.run.data.classes[near.label], {})
                    )
                    break


def group_of_each(data: Dataset, column: str) -> dict[str, str]:
    found = groups.of(column, [case.groups.get(column, "") for case in data.cases])
    return dict(zip(data.by_name, found, strict=True))


@dataclass(frozen=True)
class Search:
    """What is None lets every photo pass."""

    text: str = ""
    split: str | None = None
    label: str | None = None
    outcome: str | None = None
    reason: str | None = None
    group: str | None = None
    order: str = ORDERS[0]

    def among(
        self, listed: Sequence[GalleryItem], group_of: Mapping[str, str]
    ) -> list[GalleryItem]:
        words = self.text.casefold().replace("\\", "/").split()
        found = [
            item
            for item in listed
            if self.split in (None, item.split)
            and self.label in (None, item.label)
            and self.group in (None, group_of.get(item.name))
            and all(word in item.name.casefold() for word in words)
            and (not (self.outcome or self.reason) or self._fits_result(item))
        ]
        return found if self.order == ORDERS[0] else sorted(found, key=self._by_score)

    def _fits_result(self, item: GalleryItem) -> bool:
        if not (result := item.result):
            return False
        outcomes = None, verdict(item.label, result.outcome), f"called {CALLED[result.outcome]}"
        return self.outcome in outcomes and self.reason in (None, result.reason.words)

    def _by_score(self, item: GalleryItem) -> float:
        """Those without a score come last."""
        if not item.result or (score := item.result.score) is None:
            return float("inf")
        return -score if self.order == ORDERS[1] else score
