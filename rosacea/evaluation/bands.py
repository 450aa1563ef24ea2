"""Gathers a column of numbers, such as age, into a few round bands."""

import math
import re
from collections.abc import Sequence

MOST_BANDS = 8
_NUMBER = r"-?\d+(\.\d+)?"


def banded(values: Sequence[str]) -> list[str]:
    """Each value's band. Words stay as they are, and so do numbers that take few values."""
    numbers = {value: float(value) for value in values if re.fullmatch(_NUMBER, value)}
    if len(set(numbers.values())) <= MOST_BANDS:
        return list(values)
    span = max(numbers.values()) - min(numbers.values())
    unit = 10 ** math.floor(math.log10(span / MOST_BANDS))
    width = next(unit * step for step in (1, 2, 5, 10) if span <= MOST_BANDS * unit * step)
    starts = {
        value: math.floor(round(number / width, 9)) * width for value, number in numbers.items()
    }
    return [f"{starts[v]:g} to under {starts[v] + width:g}" if v in starts else v for v in values]


def in_order(value: str) -> tuple[float, str]:
    """A sort key that puts 5 before 10, and words last."""
    return float(found[0]) if (found := re.match(_NUMBER, value)) else math.inf, value
