"""The words that people use for the classes and the splits."""

import re
from collections.abc import Iterable, Mapping

from rosacea.core.errors import RosaceaError
from rosacea.core.results import CLASSES

SKIP = "skip"
_CLASSES = {
    "normal": "normal normals healthy control controls norosacea nonrosacea notrosacea",
    "rosacea": "rosacea rosácea rosazea",
}
_SPLITS = {
    "train": "train training trainset trainingset traindata trainingdata",
    "val": "val valid validation valset validationset valdata validationdata dev",
    "test": "test testing testset testingset testdata testingdata",
}


class UnknownClasses(RosaceaError):
    """Names that could mean either class, or neither. The caller asks, and loads again."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = sorted(names)
        super().__init__(
            f"It is not clear which class these are: {', '.join(map(repr, self.names[:20]))}. "
            f"Say so for each with --class NAME=normal, NAME=rosacea or NAME={SKIP}."
        )


def key(word: str) -> str:
    """A word without its case, spaces and joining marks."""
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", "", word.strip().casefold())


def split_of(word: str) -> str | None:
    return next((name for name, words in _SPLITS.items() if key(word) in words.split()), None)


def class_words(answers: Mapping[str, str]) -> dict[str, str]:
    """The class, or `SKIP`, for the key of each known word. The user's answers come first."""
    for word, answer in answers.items():
        if key(answer) not in (*CLASSES, SKIP):
            raise RosaceaError(f"{word!r} must be normal, rosacea or {SKIP}, not {answer!r}.")
    known = {word: name for name, words in _CLASSES.items() for word in words.split()}
    return known | {key(word): key(answer) for word, answer in answers.items()}
