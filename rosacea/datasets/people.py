"""Works out which photos show one person or one picture, so that they stay together."""

import re
from dataclasses import replace

from rosacea.core.workspace import Workspace
from rosacea.datasets import duplicates
from rosacea.datasets.dataset import Case

_ROBOFLOW = re.compile(r"\.rf\.[0-9a-f]{32}\.\w+$")
"""Roboflow's augmented copies of a photo differ only in this ending."""


def linked(cases: list[Case], workspace: Workspace, by_look: bool = True) -> list[Case]:
    """Give one `person` to all cases that share a named person or a picture.

    It is the first of their names, or of their digests. So linking them again changes nothing.
    """
    people = [case.person or case.digest for case in cases]
    sources = (
        (c.label, _ROBOFLOW.sub("", c.name.rpartition("/")[2]))
        if _ROBOFLOW.search(c.name)
        else c.name
        for c in cases
    )
    pairs = duplicates.same_pairs(people) + duplicates.same_pairs(case.digest for case in cases)
    pairs += duplicates.same_pairs(sources)
    pairs += duplicates.near_pairs(cases, workspace) if by_look else []
    for members in duplicates.clusters(len(cases), pairs):
        named = [cases[index].person for index in members if cases[index].person]
        shared = min(named or [people[index] for index in members])
        for index in members:
            people[index] = shared
    return [replace(case, person=person) for case, person in zip(cases, people, strict=True)]
