"""Figures with 95% intervals, and the differences between two of them.

SciPy's intervals take no effective sample size, and its statistics half a second to import, so
only the tests of a difference use it. Our own tests hold the rest against it and scikit-learn.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from rosacea.core.results import NORMAL, ROSACEA

Z = 1.959963984540054
"""95% of a normal distribution lies within this many standard deviations of its mean."""


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    def interval(self, digits: int = 3, scale: int = 1) -> str:
        return f"{self.low * scale:.{digits}f} to {self.high * scale:.{digits}f}"

    def percent(self) -> str:
        return f"{self.value:.1%} ({self.interval(1, 100)})"

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.interval()})"


People = Sequence[Hashable] | np.ndarray
"""The person in each photo."""


OUT_OF_FOLD = 2
"""Cross-validation's results vary up to this many times as much as those of new photos would.

Each photo also trains the models that judge the others, so their errors go together.
"""


def independent(people: People) -> float:
    """How many independent photos these are worth, if one person's all fare alike (Kish 1965).

    That is the worst case, so an interval is, if anything, too wide.
    """
    sizes = np.array(list(Counter(people).values()))
    return float(sizes.sum() ** 2 / (sizes**2).sum())


def proportion(
    count: int, total: int, people: People | None = None, effect: float = 1
) -> Estimate | None:
    """Wilson's score interval. Without `people`, each photo is of another person.

    Here and below, the sample size is divided by the design `effect`.
    """
    if not total:
        return None
    value, n = count / total, (total if people is None else independent(people)) / effect
    middle = (value * n + Z**2 / 2) / (n + Z**2)
    reach = Z * (value * (1 - value) * n + Z**2 / 4) ** 0.5 / (n + Z**2)
    return Estimate(value, min(max(middle - reach, 0), value), max(min(middle + reach, 1), value))


def share(
    members: Sequence[bool] | np.ndarray, people: People, effect: float = 1
) -> Estimate | None:
    """The share of photos for which something holds."""
    return proportion(int(np.sum(members)), len(members), people, effect)


def f1(hits: int, errors: int, people: People | None = None, effect: float = 1) -> Estimate | None:
    """F1 and its interval are 2J / (1 + J), for J the share of hits among hits and errors."""
    jaccard = proportion(hits, hits + errors, people, effect)
    return Estimate(*(2 * j / (1 + j) for j in jaccard)) if jaccard else None


def predictive_value(right: Estimate, wrong: Estimate, prevalence: float) -> Estimate | None:
    """Bayes' rule, for a verdict that the right class and the other get at these rates.

    `prevalence` is the right class's. The interval pairs the rates' opposite ends, so it is wide.
    """
    if not (right.value or wrong.value):
        return None
    pairs = (right.value, wrong.value), (right.low, wrong.high), (right.high, wrong.low)
    return Estimate(*(a * prevalence / (a * prevalence + b * (1 - prevalence)) for a, b in pairs))


def auc(
    labels: np.ndarray, scores: np.ndarray, people: People | None = None, effect: float = 1
) -> Estimate | None:
    """The area under the ROC curve, with Newcombe's score interval, which holds up at 1."""
    normal, rosacea = np.sort(scores[labels == NORMAL]), scores[labels == ROSACEA]
    if not (len(normal) and len(rosacea)):
        return None
    below = sum(np.searchsorted(normal, rosacea, side).sum() for side in ("left", "right"))
    value = float(below / 2 / len(normal) / len(rosacea))
    who = np.arange(len(labels)) if people is None else np.asarray(people)
    m, n = (max(independent(who[labels == label]) / effect, 1) for label in (NORMAL, ROSACEA))
    a = np.append(np.linspace(0, 1, 2001), value)
    others = (m + n) / 2 - 1
    variance = a * (1 - a) * (1 + others * ((1 - a) / (2 - a) + a / (1 + a))) / (m * n)
    inside = a[(a - value) ** 2 <= Z**2 * variance]
    return Estimate(value, float(inside.min()), float(inside.max()))


class Difference(NamedTuple):
    """One figure less another on the same photos, with its 95% interval and two-sided p value."""

    value: float
    low: float
    high: float
    p: float

    def __str__(self) -> str:
        return f"{self.value:+.3f} ({self.low:+.3f} to {self.high:+.3f}), p {self.p:.2g}"


def share_difference(first: np.ndarray, second: np.ndarray, people: People) -> Difference | None:
    """Bonett and Price's interval (2012): Wald's, after adding one person who favours each side.

    Its variance is between people. p is the exact test that swaps whole people's two results.
    Where all who differ do so by as much, as with one photo each, that is McNemar's exact test.
    """
    from scipy import stats

    if not len(first):
        return None
    margins, sizes = (
        _by_person(x, people) for x in (first.astype(int) - second, np.ones(len(first)))
    )
    if not len(differing := margins[margins != 0]):
        p = 1.0
    elif np.ptp(abs(differing)) == 0:
        p = stats.binomtest(int(np.sum(differing > 0)), len(differing)).pvalue
    else:
        swaps: Any = {"permutation_type": "samples", "n_resamples": 2**14, "batch": 256, "rng": 0}
        p = stats.permutation_test([differing], np.sum, **swaps).pvalue
    value, usual = margins.sum() / sizes.sum(), sizes @ sizes / sizes.sum()
    margins, sizes = np.append(margins, [usual, -usual]), np.append(sizes, [usual, usual])
    middle = margins.sum() / sizes.sum()
    return _difference(value, middle, Z * np.linalg.norm(margins - middle * sizes) / sizes.sum(), p)


def auc_difference(
    labels: np.ndarray, first: np.ndarray, second: np.ndarray, people: People
) -> Difference | None:
    """DeLong's method, as Obuchowski (1997) extends it to people with several photos.

    Near an AUC of 1 its variance collapses, so 1 / people² is added, and Student's t is used.
    """
    from scipy import stats

    counts = [len(set(np.asarray(people)[labels == label])) for label in (NORMAL, ROSACEA)]
    if min(counts) < 2:
        return None
    terms, ranks = np.zeros(len(labels)), stats.rankdata([first, second], axis=1)
    for label, count in zip((NORMAL, ROSACEA), counts, strict=True):
        own = labels == label
        # The share of the other class that each photo outscores, by the first less the second.
        beaten = np.subtract(*(ranks[:, own] - stats.rankdata(ranks[:, own], axis=1))) / np.sum(
            ~own
        )
        placements = beaten if label == ROSACEA else -beaten
        value = placements.mean()
        terms[own] = (placements - value) / own.sum() * (count / (count - 1)) ** 0.5
    error = np.hypot(np.linalg.norm(_by_person(terms, people)), 1 / sum(counts))
    t = stats.t(min(counts) - 1)
    return _difference(value, value, t.ppf(0.975) * error, 2 * t.sf(abs(value) / error))


def _by_person(values: np.ndarray, people: People) -> np.ndarray:
    return np.bincount(np.unique(np.asarray(people), return_inverse=True)[1], values)


def _difference(value: Any, middle: Any, reach: Any, p: Any) -> Difference:
    low, high = np.clip([min(middle - reach, value), max(middle + reach, value)], -1, 1).tolist()
    return Difference(float(value), low, high, float(p))


def flagged_counts(labels: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The false alarms and hits as the threshold falls past each distinct score, from none."""
    cuts = np.append(np.inf, np.unique(scores)[::-1])
    normal, rosacea = (np.sort(scores[labels == label]) for label in (NORMAL, ROSACEA))
    return len(normal) - np.searchsorted(normal, cuts), len(rosacea) - np.searchsorted(
        rosacea, cuts
    )
