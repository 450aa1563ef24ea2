"""The words that people use for classes and splits, and what the user says of any others."""

import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property, lru_cache
from numbers import Integral
from typing import NamedTuple

from rosacea.core.errors import RosaceaError, require
from rosacea.core.results import CLASSES, LOOKALIKE

SKIP = "skip"
_CLASSES = {
    "normal": "normal normals healthy control controls norosacea nonrosacea notrosacea",
    "rosacea": "rosacea rosácea rosazea",
    LOOKALIKE: "lookalike lookalikes",
}
ANSWERS = (*_CLASSES, SKIP)
"""What a user may say that a name means. Any other answer is a class of its own."""
_DERMATITIS = ("atopic", "contact", "perioral", "seborrheic", "seborrhoeic")
CONDITIONS = (
    *("acne", "acne vulgaris", "dermatitis", "eczema", "folliculitis", "lupus", "melasma"),
    *("psoriasis", "sunburn", "vitiligo", *(f"{kind} dermatitis" for kind in _DERMATITIS)),
)
"""Names that keep their own class without a question, where no other class is named."""
MOST_CLASSES = 50
_SPLITS = {
    "train": "train training trainset trainingset traindata trainingdata trainimages",
    "val": "val valid validation valset validationset valdata validationdata dev valimages",
    "test": "test testing testset testingset testdata testingdata testimages",
}


_MISSING = r"|n[/. ]*[adkr]|nan|null|nil|none|unknown|missing|not? (recorded|known|given|available)"
_CLASS = f"for each, where CLASS is {', '.join(ANSWERS)}, or a name of its own."
_SPLIT = "for each, where SPLIT is train, val, test or skip."
_HOW = {
    "classes": (f"classes={{NAME: CLASS}}) {_CLASS}", f"--class NAME=CLASS {_CLASS}"),
    "splits": (f"splits={{NAME: SPLIT}}) {_SPLIT}", f"--split-name NAME=SPLIT {_SPLIT}"),
    "columns": ("columns={'person': COLUMN}).", "--column person=COLUMN."),
}
"""How to answer, in Python and on the command line."""


class FileInMemory(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class Choices:
    """What the user has said about their data. `rosacea.load_data` explains each."""

    classes: Mapping[str, str] = field(default_factory=dict)
    labels: str | os.PathLike[str] | FileInMemory | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    seed: int = 0
    splits: Mapping[str, str] = field(default_factory=dict)
    groups: Sequence[str] = ()
    """Columns that the user groups by, and so that name no people or splits."""

    def __post_init__(self) -> None:
        for name in ("classes", "columns", "splits"):
            require(name, getattr(self, name), Mapping, "a dict")
        require("labels", self.labels, (str, os.PathLike, FileInMemory, type(None)), "a path")
        require("seed", self.seed, Integral, "a whole number")

    @cached_property
    def class_words(self) -> dict[str, str]:
        """The class, or `SKIP`, for the key of each known word. The user's answers come first."""
        known = {word: name for name, words in _CLASSES.items() for word in words.split()}
        meanings = known | {SKIP: SKIP}
        for word, answer in self.classes.items():
            if not isinstance(answer, str) or not key(answer):
                raise RosaceaError(f"The class of {word!r} must be a name, not {answer!r}.")
            near = get_close_matches(key(answer), ANSWERS, 1, 0.85)
            if key(answer) not in meanings and near:
                raise RosaceaError(f"The class of {word!r} is {answer!r}. Did you mean {near[0]}?")
            own = condition(answer) or answer.strip()
            known[key(str(word))] = meanings.setdefault(key(answer), own)
        return known

    @cached_property
    def _split_words(self) -> dict[str, str | None]:
        for word, answer in self.splits.items():
            if answer != SKIP and not split_of(str(answer)):
                raise RosaceaError(
                    f"The split of {word!r} is train, val, test or skip, not {answer!r}."
                )
        return {key(str(word)): split_of(answer) or SKIP for word, answer in self.splits.items()}

    def split_of(self, word: str) -> str | None:
        return self._split_words.get(key(word)) or split_of(word)

    def answering(self, question: Question, answer: str) -> Choices:
        answers = {**getattr(self, question.choice), question.name: answer}
        return replace(self, **{question.choice: answers})  # type: ignore[arg-type]


class Question(NamedTuple):
    """Its answer goes into the `Choices` field `choice`, under `name`."""

    choice: str
    name: str
    text: str
    answers: Sequence[str]


class Unsure(RosaceaError):
    """The loader met names or columns that it cannot place. The caller asks, and loads again."""

    def __init__(self, questions: Sequence[Question], cause: str, none: str = "") -> None:
        """`none` is the role that the user may say no column has."""
        python, command = _HOW[questions[0].choice]
        first = questions[0].answers[0]
        python = "Say so with rosacea.load_data(..., " + python.replace("COLUMN", repr(first))
        command = "Say so with " + command.replace("COLUMN", shlex.quote(first))
        python += f" If it names no {none}, give columns={ {none: ''} }." * bool(none)
        command += f" If it names no {none}, give --column {none}=" * bool(none)
        super().__init__(cause, python=python, command=command)
        self.questions = questions


def which_classes(unknown: Iterable[str]) -> Unsure:
    asked = sorted(unknown)[:20]
    questions = [Question("classes", n, f"Which class is “{n}”?", (*ANSWERS, n)) for n in asked]
    return Unsure(questions, f"It is not clear which class these are: {str(asked)[1:-1]}.")


def which_splits(place: str, unknown: Iterable[str]) -> Unsure:
    asked = sorted(unknown)[:20]
    questions = [Question("splits", n, f"Which split is “{n}”?", (*_SPLITS, SKIP)) for n in asked]
    questions.append(Question("columns", "split", "These are no splits", [""]))
    cause = f"It is not clear which split these are, in {place}: {str(asked)[1:-1]}."
    return Unsure(questions, cause, "split")


def which_people(columns: Mapping[str, Iterable[str]]) -> Unsure:
    shown = (f"“{name}” ({', '.join(sorted({*cells})[:2])}, …)" for name, cells in columns.items())
    cause = f"{' or '.join(shown)} may name each photo's person."
    question = Question("columns", "person", f"{cause} Choose the one that does.", [*columns, ""])
    return Unsure([question], f"{cause} One person in two splits flatters every figure.", "person")


@lru_cache(4096)
def key(word: str) -> str:
    """A word without its case, spaces and joining marks."""
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", "", word.strip().casefold())


def split_of(word: str) -> str | None:
    return next((name for name, words in _SPLITS.items() if key(word) in words.split()), None)


def split_of_table(name: str) -> str | None:
    """The split in a name such as train.csv, test_labels.csv or book.xlsx:Test."""
    splits = set(map(split_of, re.split(r"[\W_]", name.rpartition("/")[2]))) - {None}
    return splits.pop() if len(splits) == 1 else None


def is_missing(cell: str) -> bool:
    """Whether it is what people write for what they do not know."""
    return bool(re.fullmatch(_MISSING, cell.casefold().strip("#-–?_()[]. ")))


@lru_cache(4096)
def condition(word: str) -> str | None:
    return next((name for name in CONDITIONS if key(name) == key(word)), None)


def in_order(found: Iterable[str]) -> tuple[str, ...]:
    """Normal and rosacea, then the other classes by name."""
    if len(classes := (*CLASSES, *sorted(set(found) - set(CLASSES)))) > MOST_CLASSES:
        raise RosaceaError(f"The data has {len(classes)} classes. The limit is {MOST_CLASSES}.")
    return classes
