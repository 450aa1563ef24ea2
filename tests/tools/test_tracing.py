"""The committed graph against its source, and its measurements against direct ones."""

import warnings
from importlib.util import find_spec
from pathlib import Path

import grimp
import numpy as np
import onnx
import pytest
from onnx import numpy_helper
from scipy.interpolate import LinearNDInterpolator
from scipy.ndimage import map_coordinates

import rosacea
from rosacea.anatomy import layout, template
from rosacea.classifier.decision import Fitted
from rosacea.core.paths import MODELS, ROOT, SHIPPED_MODEL
from rosacea.core.runtime import session
from rosacea.datasets.dataset import digest
from rosacea.modelfile import stored
from tests.makers import resized, saved
from tools.graph import picture, tracing

NETWORK = ROOT / "tools/teaching/taught/skin-all.onnx"


LAST_TRACED = "0197baa5aa40fd59a3e59c20"
"""`source_digest()` when a fresh trace last matched the committed graph."""


def source_digest():
    """Of that graph, and all that goes into it: every module that tracing imports, and its data."""
    modules = grimp.build_graph("tools", "rosacea", cache_dir=None)
    names = sorted({tracing.__name__, *modules.find_upstream_modules(tracing.__name__)})
    files = [Path(find_spec(name).origin) for name in names]
    files += [NETWORK, MODELS / "shape.json", *sorted(MODELS.glob("networks/*.onnx"))]
    graph = onnx.load(SHIPPED_MODEL).graph.SerializeToString()
    return digest(b"".join([graph, *map(Path.read_bytes, files)]))


@pytest.mark.parametrize("always", [False, pytest.param(True, marks=pytest.mark.rest)])
def test_the_committed_graph_matches_its_source(always):
    """If this fails, rebuild with `make models`. Tracing takes 90 s, so it waits for a change."""
    if (now := source_digest()) != LAST_TRACED:
        warnings.warn(f"If this passes, set LAST_TRACED to {now}.", stacklevel=1)
    assert (now == LAST_TRACED and not always) or matches_a_fresh_trace()


def matches_a_fresh_trace():
    fresh, committed = tracing.trace(onnx.load(NETWORK)).graph, onnx.load(SHIPPED_MODEL).graph
    assert [n.SerializeToString() for n in fresh.node] == [
        n.SerializeToString() for n in committed.node
    ]
    for ours, theirs in zip(fresh.initializer, committed.initializer, strict=True):
        assert (ours.name, ours.dims[-1:]) == (theirs.name, theirs.dims[-1:])
        if ours.name not in Fitted._fields:
            np.testing.assert_allclose(
                *map(numpy_helper.to_array, (ours, theirs)), rtol=2e-3, atol=1e-6
            )
    return True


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


@pytest.mark.parametrize("size", [(1921, 2100), (4101, 4503)])
def test_a_large_photo_scores_alike_whole_and_reduced(size, red):
    large = resized(red, *size)
    assert rosacea.check(large).similarity == pytest.approx(
        tuple(rosacea.check(saved(large, "BMP")).similarity), abs=5e-3
    )


def test_the_features_match_a_direct_measurement(red):
    """On even skin, where every pixel of the mask counts as skin."""
    face = rosacea.check(red).face
    colour = face.aligned[template.skin(template.SIDE)].mean(axis=0)
    shown = picture.of(face.aligned.transpose(2, 0, 1), colour)[None].astype(np.float32)
    network = session(NETWORK.read_bytes())
    [[maps]] = network.run(None, {network.get_inputs()[0].name: shown})
    direct = [
        np.average(
            maps[int(channel)].ravel(), weights=layout.pools()[template.REGIONS.index(region)]
        )
        for _, region, channel in (feature.name.split("_") for feature in layout.features())
    ]
    assert np.abs(face.features - direct).max() < 0.05 * np.abs(direct).max()
