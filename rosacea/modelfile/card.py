"""What a model file says about itself, besides its graph."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from itertools import compress
from typing import Any

from rosacea.anatomy.layout import Feature
from rosacea.core.results import CLASSES
from rosacea.core.tables import markdown_text
from rosacea.datasets.dataset import Case
from rosacea.photos.prints import among

FEWEST_PEOPLE = 8
"""An average of fewer people than this could show who they are."""
DIGEST_LENGTH = 12
"""48 bits: two sets of 100,000 different photos match by chance once in 28,000 times."""


@dataclass(frozen=True)
class Card:
    """A model's method, training data and evidence. Its file holds this as `details`."""

    method: str
    data: str = ""
    """The name of the training data."""
    photos: list[int] = field(default_factory=lambda: [0, 0])
    """The usable training photos of each class."""
    people: list[int] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    synthetic: bool = False
    notes: list[str] = field(default_factory=list)
    classes: list[str] = field(default_factory=lambda: list(CLASSES))
    align: str = ""
    """The DeepFace detector that cropped the training photos, and so crops new ones."""
    trained_on: list[str] = field(default_factory=list)
    """The start of each training photo's digest, sorted. A public page's model has none."""
    threshold: float | None = None
    """A score above this is flagged, with no unclear band. None is the method's own rule."""
    tuned_on: list[str] = field(default_factory=list)
    """Like `trained_on`, for the photos on which that threshold was chosen."""
    taught_on: list[str] = field(default_factory=list)
    """Those of `trained_on` that taught the skin network. Any model that uses it has seen them."""
    prints: dict[str, str] = field(default_factory=dict)
    """The short print of each photo in those lists, by which a copy of it is known."""

    # The rest is for screening models.
    features: list[Feature] = field(default_factory=list)
    """What the graph measures, in order. A file of format 1 names none."""
    regions: list[str] = field(default_factory=list)
    """The names of the explanation's entries."""
    band: list[float] = field(default_factory=list)
    own_band: list[float] = field(default_factory=list)
    """The band that a threshold took the place of."""
    mean_faces: dict[str, str] = field(default_factory=dict)
    """A base64 JPEG for each class that has enough people."""
    illustrated: list[str] = field(default_factory=list)
    """The classes whose picture is painted, since their own photos may not be shown."""
    score_edges: list[float] = field(default_factory=list)
    score_counts: dict[str, list[int]] = field(default_factory=dict)
    """For each class, a histogram of the scores of faces that were held out of the fit."""
    evidence: dict[str, list[int]] = field(default_factory=dict)
    """For each kind of held-out photo, how many got each outcome."""
    evidence_source: str = ""

    @property
    def shows_people(self) -> bool:
        """Whether the model holds templates of so few people that they could be recognised."""
        return self.method in ("paper", "pca") and min(self.people) < FEWEST_PEOPLE

    @property
    def measured_regions(self) -> list[str]:
        """Those in which any feature lies. Format 1 names no features, and has some in each."""
        shares = zip(*(feature.shares for feature in self.features), strict=True)
        return list(compress(self.regions, map(any, shares))) or self.regions

    @property
    def title(self) -> str:
        return f"{self.data} (synthetic)" if self.synthetic else self.data

    @property
    def photos_text(self) -> str:
        """Such as "40 normal and 25 rosacea"."""
        *first, last = (f"{n} {name}" for n, name in zip(self.photos, self.classes, strict=True))
        return f"{', '.join(first)} and {last}"

    def recording(self, trained_on: Sequence[Case] = (), tuned_on: Sequence[Case] = ()) -> Card:
        """A copy that adds these training photos, and whose threshold those alone chose."""
        trained, tuned = ({*map(short_digest, cases)} for cases in (trained_on, tuned_on))
        trained.update(self.trained_on)
        prints = {key: each for key, each in self.prints.items() if key in trained}
        prints |= {short_digest(c): c.print.short() for c in (*trained_on, *tuned_on) if c.print}
        return replace(
            self,
            trained_on=sorted(trained),
            tuned_on=sorted(tuned),
            prints=dict(sorted(prints.items())),
        )

    def using_network_of(self, source: Card) -> Card:
        """A copy that has also seen the photos which taught that model's skin network."""
        trained = sorted({*self.trained_on, *source.taught_on})
        prints = {key: source.prints[key] for key in source.taught_on if key in source.prints}
        return replace(
            self, trained_on=trained, taught_on=source.taught_on, prints=prints | self.prints
        )

    def knows(self, cases: Sequence[Case], digests: Sequence[str]) -> tuple[set[Case], set[Case]]:
        """The cases that are these recorded photos: as the very files, and by their prints.

        A recorded photo that is among the cases has been compared with them in full already.
        """
        absent = set(digests) - set(map(short_digest, cases))
        exact = set(digests) - absent
        printed = {case: case.print for case in cases if case.print}
        alike = among(
            [*printed.values()], [self.prints[key] for key in absent & self.prints.keys()]
        )
        return {c for c in cases if short_digest(c) in exact}, set(compress(printed, alike))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Card:
        """A key that this release does not know is passed over."""
        known = {each.name for each in fields(cls)}
        details = {key: value for key, value in json.loads(text).items() if key in known}
        details["features"] = [Feature(*each[:3]) for each in details.get("features", [])]
        return cls(**details)

    def to_markdown(self) -> str:
        lines = [
            f"# Model card: {self.method}",
            "For research and awareness. Not a diagnosis, and not a medical device.",
            markdown_text(f"Trained on {self.title}: {self.photos_text} photos."),
            f"Settings: {json.dumps(self.settings)}",
            *map(markdown_text, self.notes),
            *(
                f"Held-out {kind} photos (normal, unclear, rosacea, unusable): {outcomes}"
                for kind, outcomes in self.evidence.items()
            ),
        ]
        return "\n\n".join(lines) + "\n"


def short_digest(case: Case) -> str:
    return case.digest[:DIGEST_LENGTH]
