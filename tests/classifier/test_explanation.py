import numpy as np
import pytest

from rosacea.anatomy import layout, template
from rosacea.classifier import explanation
from rosacea.classifier.explanation import TOWARD_NORMAL, TOWARD_ROSACEA


def test_the_region_map_matches_one_drawn_pixel_by_pixel():
    shares = np.array([0.09, -0.19, 0, 0.19, -0.04, 0.01, 0.1])
    found = explanation.region_map(np.full((3, 192, 192), 100.0), shares)
    for y, x in np.random.default_rng(0).integers(0, 192, (2000, 2)):
        region = template.regions(192)[y, x]
        strength = shares[region] / 0.2 if region >= 0 else 0
        if strength > 0:
            ink, cover = TOWARD_ROSACEA, 0.9 if (x + y) % 7 < 2 else 0.2
        else:
            ink, cover = TOWARD_NORMAL, 1 if x % 6 < 2 and y % 6 < 2 else 0.2
        expected = 100 + abs(strength) * cover * (np.array(ink) - 100)
        assert found[:, y, x] == pytest.approx(expected, abs=1e-3)


def test_a_heat_map_is_white_at_zero_and_full_at_both_ends():
    drawn = explanation.heat_map(np.array([[4.0] * 200 + [-4, 0, 2, 99]]))[0, -5:]
    assert drawn.tolist() == [
        [*TOWARD_ROSACEA],
        [*TOWARD_NORMAL],
        [255] * 3,
        [202, 137, 182],
        [*TOWARD_ROSACEA],
    ]


def test_a_weight_is_drawn_where_its_feature_lies():
    features = layout.features()
    weights = [("chin" in f.name) - ("forehead" in f.name) for f in features]
    drawn = explanation.weight_maps(np.array(weights), features)
    assert list(drawn) == ["redness", "pigment", "shade", "blotches"]
    for image in drawn.values():
        (chin_red, _, chin_blue), (brow_red, _, brow_blue) = image[168, 96], image[24, 96]
        assert (chin_red > chin_blue, brow_red < brow_blue, image.shape) == (
            True,
            True,
            (192, 192, 3),
        )
