"""The steps of the build. They write into the folder that `ROSACEA_MODELS` names."""

import sys
from dataclasses import replace
from pathlib import Path
from string import Template

import numpy as np

from rosacea.anatomy import layout
from rosacea.build import composites, networks, nuisance, report, shape
from rosacea.build.data import Photos
from rosacea.build.training import Trained
from rosacea.cli.options import ProgressBar
from rosacea.core import files, tables
from rosacea.core.paths import MODELS, NUISANCE, SHIPPED_MODEL
from rosacea.core.workspace import Workspace
from rosacea.graph import tracing
from rosacea.methods.screening import with_evidence
from rosacea.modelfile import sealing
from rosacea.modelfile.card import Card
from rosacea.photos import encoding

LICENCE = (
    "Its rosacea training faces are under NVIDIA's non-commercial licence, so this model is for "
    "non-commercial use."
)


def card(trained: Trained) -> Card:
    """The card gives what happened on real photos, which the generated faces would flatter."""
    photos = trained.photos
    kinds = {
        "rosacea": photos.of("dev/rosacea", "paper/test/rosacea"),
        "normal": photos.of(*report.ORDINARY, "paper/test/normal"),
        "lookalike": photos.of("dev/lookalikes"),
    }
    # The mean faces are committed, so they blend generated faces alone.
    model = trained.model
    generated = [
        (c, m)
        for c, m in zip(model.cases, model.measured, strict=True)
        if c.name.startswith("paper/")
    ]
    means = replace(
        model, cases=[c for c, _ in generated], measured=[m for _, m in generated]
    ).mean_faces
    details = model.card
    return with_evidence(
        replace(
            details,
            mean_faces={k: encoding.to_base64(v) for k, v in means.items()},
            notes=[LICENCE],
        ),
        {kind: trained.outcomes(cases) for kind, cases in kinds.items()},
        {name: trained.scores(kinds[name]) for name in details.classes},
        "photos of real people that the model did not learn from",
    )


def main(root: Path) -> None:
    photos = Photos.read(root, Workspace(ProgressBar()))
    networks.build(MODELS / "networks")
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
        normal=details.photos[0],
        rosacea=details.photos[1],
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
