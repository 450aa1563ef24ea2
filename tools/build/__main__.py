"""`python -m tools.build DATA WORK` ends `make models`: the model, its card and its evidence."""

import sys
from dataclasses import replace
from pathlib import Path
from string import Template

import numpy as np

from rosacea.anatomy import template
from rosacea.cli.options import ProgressBar
from rosacea.core import files, tables
from rosacea.core.paths import MODELS, SHIPPED_MODEL
from rosacea.core.results import LOOKALIKE
from rosacea.core.workspace import Workspace, one_blas_thread
from rosacea.datasets.dataset import Case, labels_of, people_by_class
from rosacea.datasets.synthetic import paint
from rosacea.methods import screening
from rosacea.methods.measurements import measure
from rosacea.modelfile import sealing
from rosacea.modelfile.card import Card, short_digest
from rosacea.photos import decoding, encoding, prints
from tools.build import data, report
from tools.build.data import BAND, RASHES, REAL_ROSACEA, SET_ASIDE, TAUGHT
from tools.build.fitting import Trained
from tools.build.photos import Photos

LICENCE = (
    "It learned from faces under NVIDIA's non-commercial licence, and from photos that are not "
    "open, so this model is for non-commercial use."
)


def card(trained: Trained) -> Card:
    """Its evidence is from people whom the network that judged them never saw."""
    photos, model = trained.photos, trained.model
    kinds = {
        "normal": photos.of("paper/test/normal", SET_ASIDE),
        "rosacea": photos.of("paper/test/rosacea", *REAL_ROSACEA),
        LOOKALIKE: photos.of(*RASHES),
    }
    results = {name: trained.results(cases) for name, cases in kinds.items()}
    scores = {k: np.array([r.score for r in v if r.score is not None]) for k, v in results.items()}
    taught = trained.usable(*TAUGHT)
    details = replace(
        model.card,
        photos=np.bincount(labels_of(taught)).tolist(),
        people=people_by_class(taught, model.card.classes),
        taught_on=sorted({*map(short_digest, photos.of(*TAUGHT))}),
        mean_faces={name: encoding.to_base64(face) for name, face in mean_faces(trained).items()},
        illustrated=[LOOKALIKE],
        notes=[LICENCE],
    ).recording([*photos.workspace.map("Printing", _printed, photos.of(*TAUGHT, BAND))])
    return screening.with_outcomes(
        screening.with_scores(details, scores),
        {name: trained.outcomes(cases) for name, cases in kinds.items()},
        "photos of real people that the model did not learn from",
    )


def _printed(case: Case) -> Case:
    return replace(case, print=prints.of(decoding.Original(case.photo)))


def mean_faces(trained: Trained) -> dict[str, np.ndarray]:
    """These are committed, so they blend generated faces alone, of which none has another rash."""
    photos, means = trained.photos, {}
    for name in ("normal", "rosacea"):
        measured = measure(
            trained.usable(f"generated {name}"), photos.workspace, trained.model.source
        )
        means[name] = screening.mean_face([each.portrait for each in measured])
    spots = paint.acne_pattern(0) * template.skin(template.SIDE)
    return means | {LOOKALIKE: paint.redden(means["normal"], 1.3 * spots[..., None])}


def main(root: Path, work: Path) -> None:
    trained = Trained.of(Photos(data.pinned(root), Workspace(ProgressBar())), work)
    details = card(trained)
    values = {each.__name__: tables.to_markdown(each(trained)).strip() for each in report.TABLES}
    values |= {"photos": details.photos_text, "band": "{:+.3f} to {:+.3f}".format(*details.band)}
    text, evidence = (
        Template(Path(__file__).with_name(name).read_text(encoding="utf-8")).substitute(values)
        for name in ("card.md", "evidence.md")
    )
    content = sealing.refitted(trained.model.source.to_onnx(), trained.model.fitted, details, text)
    files.write(MODELS / "MODEL_CARD.md", text.encode())
    files.write(MODELS / "EVIDENCE.md", evidence.encode())
    files.write(SHIPPED_MODEL, content)


if __name__ == "__main__":
    with one_blas_thread():
        main(*map(Path, sys.argv[1:]))
