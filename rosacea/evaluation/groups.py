"""Turns the cells of a column into groups: words, codes, dates, or round bands of an amount."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from rosacea.datasets import names

MOST_BANDS, MOST_CODES = 8, 20
FEWEST_IN_A_GROUP = 5
"""What is for sharing shows no group of fewer people."""
_NUMBER = r"-?\d+([.,]\d+)?"
_DATE = r"((?:19|20)\d\d)[-/.]?(0[1-9]|1[0-2])[-/.]?(0[1-9]|[12]\d|3[01])([T ]\d\d:.*|\.0)?"
_AMOUNT, _CODE = r"(\b|_)(age|year)", r"(\b|_)(site|cent(er|re)|clinic|hospital|code|id)(\b|_)"


def of(heading: str, cells: Sequence[str]) -> list[str]:
    """Each cell's group. Letter case, spaces and a spreadsheet's ".0" make no difference."""
    counts = {cell for cell in cells if cell.casefold() == "none" or not names.is_missing(cell)}
    dates = {cell: found.groups()[:3] for cell in counts if (found := re.fullmatch(_DATE, cell))}
    numbers = {c: float(c.replace(",", ".")) for c in counts if re.fullmatch(_NUMBER, c)}
    values = set(numbers.values())
    measured = re.search(_AMOUNT, heading, re.I) or any(value % 1 for value in values)
    if dates and len(dates) >= len(numbers):
        # By day, or else by month or year if there would be too many.
        parts = next((n for n in (3, 2) if len({d[:n] for d in dates.values()}) <= MOST_CODES), 1)
        groups = {cell: "-".join(date[:parts]) for cell, date in dates.items()}
    elif len(values) > (MOST_BANDS if measured else MOST_CODES) and not re.search(
        _CODE, heading, re.I
    ):
        groups = _banded(numbers)
    else:
        groups = {cell: f"{number:.15g}" for cell, number in numbers.items()}
    spellings: dict[str, str] = {}
    for cell in sorted(counts):
        groups.setdefault(cell, spellings.setdefault(" ".join(cell.casefold().split()), cell))
    return [groups.get(cell, "(none)") for cell in cells]


def _banded(numbers: dict[str, float]) -> dict[str, str]:
    span = max(numbers.values()) - min(numbers.values())
    unit = 10 ** math.floor(math.log10(span / MOST_BANDS))
    width = next(unit * step for step in (1, 2, 5, 10) if span <= MOST_BANDS * unit * step)
    starts = {cell: math.floor(round(n / width, 9)) * width for cell, n in numbers.items()}
    return {cell: f"{start:.12g} to under {start + width:.12g}" for cell, start in starts.items()}


def hiding(groups: Sequence[str], people: Sequence[str]) -> list[str]:
    """Pools the small groups. If they are still too few, they join the next smallest.

    Left out instead, they could be worked out by taking the others from the total.
    A person of "" is in none of the groups' figures, and so hides nobody.
    """
    pairs = {pair for pair in zip(groups, people, strict=True) if pair[1] != ""}
    sizes = dict.fromkeys(groups, 0) | Counter(group for group, _ in pairs)
    small, name = {g for g, size in sizes.items() if size < FEWEST_IN_A_GROUP}, "(small groups)"
    pooled = len({person for group, person in pairs if group in small})
    if small and pooled < FEWEST_IN_A_GROUP and (large := sizes.keys() - small):
        host = min(large, key=lambda group: (sizes[group], group))
        small, name = small | {host}, f"{host}, with smaller groups"
    return [name if group in small else group for group in groups]


def in_order(group: str) -> tuple[float, str]:
    """A sort key that puts 5 before 10, and words last."""
    return float(found[0].replace(",", ".")) if (
        found := re.match(_NUMBER, group)
    ) else math.inf, group
