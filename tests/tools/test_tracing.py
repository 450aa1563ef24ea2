"""The committed graph against its source, and its measurements against direct ones."""

import numpy as np
import onnx
import pytest
from onnx import numpy_helper
from scipy.interpolate import LinearNDInterpolator
from scipy.ndimage import gaussian_filter, map_coordinates

import rosacea
from rosacea.anatomy import layout, template
from rosacea.classifier.decision import Fitted
from rosacea.core.paths import MODELS, SHIPPED_MODEL
from rosacea.core.runtime import session
from rosacea.modelfile import stored
from tests.makers import resized, saved
from tools.graph import tracing


def test_the_committed_graph_matches_its_source():
    """If this fails, rebuild with `make models`."""
    fresh, committed = tracing.trace().graph, onnx.load(SHIPPED_MODEL).graph
    assert [n.SerializeToString() for n in fresh.node] == [
        n.SerializeToString() for n in committed.node
    ]
    for ours, theirs in zip(fresh.initializer, committed.initializer, strict=True):
        assert (ours.name, ours.dims[-1:]) == (theirs.name, theirs.dims[-1:])
        if ours.name not in Fitted._fields:
            np.testing.assert_allclose(
                *map(numpy_helper.to_array, (ours, theirs)), rtol=2e-3, atol=1e-6
            )


def test_the_committed_card_is_the_one_in_the_model():
    metadata = {entry.key: entry.value for entry in onnx.load(SHIPPED_MODEL).metadata_props}
    assert metadata["model_card"] == (MODELS / "MODEL_CARD.md").read_text(encoding="utf-8")
    assert rosacea.load(SHIPPED_MODEL).card == stored.shipped().card
    assert stored.shipped().card.features == layout.features()


def test_the_warp_matches_scipys(red):
    small = resized(red, 330)
    face = rosacea.check(small).face
    centres = (np.indices((template.SIDE,) * 2).T + 0.5) / template.SIDE
    x, y = LinearNDInterpolator(template.points(), face.landmarks - 0.5)(
        centres[template.skin(template.SIDE)]
    ).T
    direct = np.stack([map_coordinates(small[..., c] * 1.0, [y, x], order=1) for c in range(3)], -1)
    assert np.abs(face.aligned[template.skin(template.SIDE)] - direct).max() < 0.6


def test_redness_matches_a_direct_measurement(red):
    face = rosacea.check(red).face
    light = ((face.aligned.reshape(96, 2, 96, 2, 3).mean(axis=(1, 3)) / 255 + 0.055) / 1.055) ** 2.4
    r, g, b = np.log(light + 0.02 * light[template.centre()].mean(axis=0)).transpose(2, 0, 1)
    redness = (r - g) - 0.75 * (g - b)
    direct = np.tensordot(
        layout.footprints(layout.FINE), redness - redness[template.skin()].mean(), 2
    )
    assert direct.max() > 0.3
    assert face.features[[each.kind == "redness" for each in layout.features()]] == pytest.approx(
        direct / 1.1, abs=0.02
    )


@pytest.mark.parametrize("size", [(1921, 2100), (4101, 4503)])
def test_a_large_photo_scores_alike_whole_and_reduced(size, red):
    large = resized(red, *size)
    assert rosacea.check(large).similarity == pytest.approx(
        tuple(rosacea.check(saved(large, "BMP")).similarity), abs=5e-3
    )


def test_learned_features_match_a_direct_measurement(red):
    """On even skin, where every pixel of the mask counts as skin."""
    face, side = rosacea.check(red).face, template.SIDE
    is_skin = gaussian_filter(np.kron(1.0 * template.skin(), np.ones((2, 2))), 1.5)[..., None]
    relative = face.aligned / (face.aligned[template.skin(side)].mean(axis=0) + 1) - 1
    alone = np.clip((1 + is_skin * relative) * (200, 155, 135), 0, 255)[:, 16:-16]
    network = session((MODELS / "networks/skin.onnx").read_bytes())
    [[maps]] = network.run(None, {"picture": alone.transpose(2, 0, 1)[None].astype(np.float32)})
    maps = np.pad(np.kron(maps, np.ones((16, 16))), ((0, 0), (0, 0), (16, 16)))
    for zone in layout.ZONES:
        values = maps[:, layout.zone_mask(zone, side)]
        for kind, direct in (("mean", values.mean(axis=1)), ("spread", np.log(values.std(axis=1)))):
            found = face.features[
                [f.name.startswith(f"learned_{kind}_{zone}") for f in layout.features()]
            ]
            assert np.abs(found - direct).mean() < 0.15 * direct.std()
