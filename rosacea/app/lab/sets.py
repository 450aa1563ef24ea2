"""A data set in a lab, with the researcher's answers about it and edits to its labels.

No photo is ever changed or copied. For a folder on this computer, the answers and edits are also
kept in a small file, so that they outlast the app.
"""

import json
import operator
import os
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from rosacea.core import files
from rosacea.core.errors import RosaceaError
from rosacea.core.results import Reason
from rosacea.datasets.dataset import SPLITS, Case, Dataset, Edit, digest
from rosacea.datasets.loading import Source
from rosacea.datasets.names import Choices, Question
from rosacea.evaluation.health import health_given

FORMAT = 1
EXCLUDED = "excluded"
NOTHING, RESULTS, TEST = range(3)
_changing = threading.Lock()


class Fault(NamedTuple):
    """One finding of data health."""

    title: str
    advice: str
    groups: list[list[Case]]
    """Photos that belong side by side."""
    surplus: list[Case]
    """Those whose exclusion ends it."""


@dataclass(eq=False)
class LabData:
    source: Source | None = None
    """Its files, to read again after an answer. The demo set has none."""
    folder: Path | None = None
    loaded: Dataset | None = None
    """None while a question is open, or if the answers leave nothing to read."""
    answers: dict[Question, str | None] = field(default_factory=dict)
    edits: dict[str, Edit] = field(default_factory=dict)
    """By file name."""
    unusable: dict[str, Reason] | None = None
    """None until the photos have been measured."""
    undo_stack: list[dict[str, Edit | None]] = field(default_factory=list)
    """For each change to the edits, what it replaced."""
    seen: int = NOTHING
    """The furthest results on it that have been shown."""
    _edited: tuple[Any, Any] = None, None

    @property
    def data(self) -> Dataset:
        if not self.loaded:
            raise RosaceaError("That data has not been read. See the page Data.")
        return self.loaded

    @property
    def choices(self) -> Choices:
        choices = Choices()
        for question, answer in self.answers.items():
            choices = choices if answer is None else choices.answering(question, answer)
        return choices

    def label_of(self, case: Case, otherwise: str) -> str:
        """The photo's label as it is now, or `EXCLUDED`. `otherwise` is for one that has gone."""
        if not (now := self.loaded and self.loaded.find(case.name, case.digest)):
            return otherwise
        if (edit := self.edits.get(case.name)) and edit.digest == case.digest:
            return edit.label or EXCLUDED
        return self.data.classes[now.label]

    def valid_edits(self) -> tuple[Edit, ...]:
        """The edits whose photos are still there, unchanged."""
        return tuple(e for e in self.edits.values() if self.data.find(e.name, e.digest))

    def edited(self) -> Dataset:
        key = self.data, self.valid_edits()
        if self._edited[0] != key:
            self._edited = key, self.data.edited(key[1]) if key[1] else self.data
        return self._edited[1]

    def edit(self, photos: Mapping[str, str], label: str | None) -> None:
        """`photos` are digests by name. None excludes them, and their own label undoes an edit."""
        cases = self.data.by_name
        self.change(
            {
                name: None
                if name in cases and self.data.classes[cases[name].label] == label
                else Edit(name, content, label, blind=self.seen == NOTHING)
                for name, content in photos.items()
            }
        )

    def change(self, changes: Mapping[str, Edit | None]) -> None:
        if before := {n: self.edits.get(n) for n in changes if self.edits.get(n) != changes[n]}:
            self.undo_stack.append(before)
            self._apply(changes)

    def undo(self) -> None:
        if self.undo_stack:
            self._apply(self.undo_stack.pop())

    def _apply(self, changes: Mapping[str, Edit | None]) -> None:
        def apply() -> None:
            self.edits = {name: edit for name, edit in {**self.edits, **changes}.items() if edit}

        self._change_and_save(apply)

    def answer(self, answers: Mapping[Question, str | None]) -> None:
        """A question that is asked again, perhaps with other words, takes its earlier place."""

        def apply() -> None:
            every = {
                (q.choice, q.name): (q, a) for q, a in [*self.answers.items(), *answers.items()]
            }
            self.answers = dict(every.values())

        self._change_and_save(apply)

    def mark_seen(self, results: int) -> None:
        if results > self.seen:
            with suppress(RosaceaError):  # An edit will tell of a file that cannot be written.
                self._change_and_save(lambda: setattr(self, "seen", max(self.seen, results)))

    def faults(self) -> list[Fault]:
        """What is wrong with the set, as it has been edited."""
        data = self.edited()
        found = health_given(data, self.unusable or {})

        def fault(
            title: str, advice: str, sets: list[list[str]], stays: Callable[[Case, Case], bool]
        ) -> Fault:
            """`stays` is given each photo of a set, and the set's first in the earliest split."""
            cases = ([data.by_name[name] for name in names] for names in sets)
            groups = [sorted(each, key=lambda case: SPLITS.index(case.split)) for each in cases]
            return Fault(
                title, advice, groups, [c for g in groups for c in g if not stays(c, g[0])]
            )

        keeps = "The first of each set stays."
        every = [
            fault(
                "Leaks between splits",
                "One picture or person lies in two splits. The later split's are not scored.",
                found.leaks,
                lambda case, first: case.split == first.split,
            ),
            fault(
                "Duplicates with different labels",
                "Open one to relabel it, or exclude them all.",
                found.label_conflicts,
                lambda case, first: False,
            ),
            fault("Exact duplicates", keeps, found.exact_duplicates, operator.is_),
            fault("Near duplicates", keeps, found.near_duplicates, operator.is_),
            fault(
                "Unusable photos",
                "The screening model refuses them. Excluding them flatters its figures.",
                [[name] for name in found.unusable],
                lambda case, first: False,
            ),
        ]
        return [each for each in every if each.groups]

    def load_saved(self) -> None:
        """Take up what was kept for this folder."""
        if not (self.folder and (file := file_for(self.folder)).exists()):
            return
        try:
            kept = json.loads(file.read_bytes())
            if kept["format"] > FORMAT:
                raise RosaceaError(f"{file} is from a newer release. Upgrade Rosacea to open it.")
            self.seen = max(self.seen, kept["seen"])
            self.edits = {each[0]: Edit(*each) for each in kept["edits"]}
            self.answers = {
                Question(choice, name, text, tuple(options)): answer
                for (choice, name, text, options), answer in kept["answers"]
            }
        except RosaceaError:
            raise
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise RosaceaError(
                f"This folder's edits, in {file}, cannot be read. Mend or remove that file."
            ) from error

    def forget(self) -> None:
        if self.folder:
            file_for(self.folder).unlink(missing_ok=True)

    def _change_and_save(self, change: Callable[[], None]) -> None:
        """Another browser may have changed the file, so it is read first."""
        with _changing:
            self.load_saved()
            change()
            if self.folder:
                kept = {"format": FORMAT, "folder": str(self.folder), "seen": self.seen}
                kept |= {"answers": [*self.answers.items()], "edits": [*self.edits.values()]}
                file = file_for(self.folder)
                files.write_folder(file.parent, {file.name: json.dumps(kept).encode()})


def file_for(folder: Path) -> Path:
    home = platformdirs.user_data_path("rosacea", appauthor=False)
    return home / "edits" / f"{digest(os.fsencode(folder))}.json"
