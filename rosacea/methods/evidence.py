"""What a screening model's card records of held-out photos, for the public page to show."""

from dataclasses import replace

import numpy as np

from rosacea.core.results import Outcome
from rosacea.modelfile.card import Card


def with_scores(card: Card, scores: dict[str, np.ndarray]) -> Card:
    """Record a histogram of each class's scores."""
    reach = float(np.ceil(abs(np.concatenate([*scores.values()])).max() * 10) / 10) or 0.1
    edges = np.linspace(-reach, reach, 31)
    counts = {name: np.histogram(each, edges)[0].tolist() for name, each in scores.items()}
    return replace(card, score_edges=edges.round(4).tolist(), score_counts=counts)


def with_outcomes(card: Card, outcomes: dict[str, np.ndarray], source: str) -> Card:
    """Record how many photos of each class got each outcome."""
    counts = {name: np.bincount(o, minlength=len(Outcome)).tolist() for name, o in outcomes.items()}
    # Nobody in the normal class need have been examined, so the card calls them ordinary.
    named = {"rosacea": counts.pop("rosacea"), "ordinary": counts.pop("normal"), **counts}
    return replace(card, evidence=named, evidence_source=source)
