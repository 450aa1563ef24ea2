"""The steps of the build. They write into the folder that `ROSACEA_MODELS` names."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path
from string import Template

import numpy as np

from rosacea.anatomy import layout
from rosacea.cli.options import ProgressBar
from rosacea.core import files, tables
from rosacea.core.paths import MODELS, NUISANCE, PRINTS, ROOT, SHIPPED_MODEL
from rosacea.core.results import LOOKALIKE
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import labels_of, people_by_class
from rosacea.methods import screening
from rosacea.modelfile import sealing
from rosacea.modelfile.card import Card
from rosacea.photos import encoding
from tools.build import composites, data, networks, nuisance, report, shape, skin_network
from tools.build.data import FITTED, GENERATED, LOOKALIKES
from tools.build.photos import Photos
from tools.build.training import Trained
from tools.graph import tracing

LICENCE = (
    "It learned from faces under NVIDIA's non-commercial licence, and from photos that are not "
    "open, so this model is for non-commercial use."
)


def card(trained: Trained) -> Card:
    """Its evidence is from photos that set nothing: the untouched sets, and nested folds."""
    photos, model = trained.photos, trained.model
    kinds = {
        "normal": photos.of("paper/test/normal", "fairface, set aside"),
        "rosacea": photos.of("paper/test/rosacea"),
        LOOKALIKE: photos.of(*LOOKALIKES),
    }
    # The mean faces are committed, so they blend generated faces alone.
    generated, fitted = photos.usable(*GENERATED), photos.usable(*FITTED)
    means = replace(model, cases=generated, measured=photos.measured(generated)).mean_faces
    details = replace(
        model.card,
        photos=np.bincount(labels_of(fitted)).tolist(),
        people=people_by_class(fitted, model.card.classes),
        mean_faces={name: encoding.to_base64(face) for name, face in means.items()},
        notes=[LICENCE],
    ).recording(photos.of(*FITTED))
    return screening.with_outcomes(
        screening.with_scores(
            details, {name: trained.scores(cases) for name, cases in kinds.items()}
        ),
        {name: trained.outcomes(cases) for name, cases in kinds.items()},
        "photos of real people that the model did not learn from",
    )


def main(root: Path) -> None:
    shutil.copytree(ROOT / "models" / PRINTS.name, PRINTS)
    photos = Photos(data.read(root), Workspace(ProgressBar()))
    networks.build(MODELS / "networks")
    skin_network.build(MODELS / "networks" / "skin.onnx")
    sample = (
        photos.sets["generated rosacea"][::2]
        + photos.sets["generated normal"][::4]
        + photos.london()
    )
    shape.build([case.photo for case in sample], MODELS / "shape.json")
    # Measuring needs the graph, and none of its fitted values.
    traced = tracing.trace()
    unfitted = Card("screening", features=layout.features(), regions=list(layout.REGIONS))
    files.write(SHIPPED_MODEL, sealing.seal(traced, unfitted))

    trained = Trained.on(photos)
    np.save(NUISANCE, nuisance.covariance(photos).astype(np.float32))
    details = card(trained)
    text = Template(Path(__file__).with_name("card.md").read_text(encoding="utf-8")).substitute(
        {table.__name__: tables.to_markdown(table(trained)).strip() for table in report.TABLES},
        photos=details.photos_text,
        band="{:+.3f} to {:+.3f}".format(*details.band),
    )
    files.write(MODELS / "MODEL_CARD.md", text.encode())
    files.write(
        SHIPPED_MODEL,
        sealing.seal(sealing.with_fitted(traced, trained.model.fitted), details, text),
    )
    composites.build(root)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
