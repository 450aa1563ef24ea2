"""A data set is a list of labelled cases. Photos stay in their files until a method reads them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rosacea.photo import Photo

SPLITS = ("train", "val", "test")


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    """The path inside the data set, with forward slashes."""
    photo: Photo = field(repr=False)
    digest: str
    """A hash of the photo's content: the key under which work on it is cached."""
    label: int
    """An index into `CLASSES`."""
    split: str
    person: str
    """Cases that share this (one person, or duplicates) stay in one split and one fold."""
    groups: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Dataset:
    name: str
    cases: tuple[Case, ...]
    """In order of name."""
    synthetic: bool = False

    def split(self, name: str) -> list[Case]:
        return [case for case in self.cases if case.split == name]
