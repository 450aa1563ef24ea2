import numpy as np
import pytest

from rosacea.anatomy import layout, template
from rosacea.classifier import explanation
from rosacea.classifier.decision import Fitted, decide
from rosacea.classifier.explanation import TOWARD_NORMAL, TOWARD_ROSACEA
from rosacea.classifier.similarity import score


def test_places_add_up_to_their_regions_and_to_the_score():
    random, count = np.random.default_rng(0), len(layout.features())
    maps = random.normal(size=(layout.CHANNELS, layout.GRID**2))
    origin, means, whitening = (random.normal(size=(*n, count)) for n in ((), (3,), (count,)))
    fitted = Fitted(origin, means, whitening, [0, 0], np.ones(1))
    regions = layout.region_shares(layout.features())
    decided = decide(explanation.features(maps)[None], np.zeros(1, int), fitted, regions)
    shares = explanation.place_shares(maps, fitted).ravel()
    assert shares.sum() == pytest.approx(score(decided.similarity)[0], abs=1e-6)
    assert [*(layout.pools() > 0) @ shares, 0] == pytest.approx(decided.explanation[0], abs=1e-6)

    # Trading two places of equal weight in one region leaves the score, and trades their shares.
    left, right = 3 * layout.GRID + 2, 3 * layout.GRID + 6
    maps[:, [left, right]] = maps[:, [right, left]]
    shares[[left, right]] = shares[[right, left]]
    assert explanation.place_shares(maps, fitted).ravel() == pytest.approx(shares)


def test_a_share_is_drawn_at_its_place_as_stripes_or_dots():
    shares = np.zeros((layout.GRID,) * 2)
    shares[3, 1], shares[3, 7] = 1, -1
    face, grey = np.full((192, 192, 3), [130.0, 90, 80]).T, 142
    drawn = explanation.region_map(face, shares).transpose(1, 2, 0)

    def cover(y, x, ink):
        return (drawn[y, x] - grey) / (np.array(ink) - grey)

    # The two places have their middles at y 97.5, and x 47.5 and 143.5.
    assert cover(97, 47, TOWARD_ROSACEA) == pytest.approx([0.94] * 3, abs=0.01)
    assert cover(98, 47, TOWARD_ROSACEA) == pytest.approx([0.375] * 3, abs=0.01)
    assert cover(97, 144, TOWARD_NORMAL) == pytest.approx([0.94] * 3, abs=0.01)
    assert cover(97, 143, TOWARD_NORMAL) == pytest.approx([0.235] * 3, abs=0.01)
    changed = abs(drawn - grey).max(axis=2) > 1e-6
    assert not (changed[:82].any() or changed[114:].any() or changed[:, 64:128].any())
    assert not changed[~template.skin(192)].any()


def test_a_heat_map_is_white_at_zero_and_full_at_both_ends():
    drawn = explanation.heat_map(np.array([[4.0] * 200 + [-4, 0, 2, 99]]))[0, -5:]
    assert drawn.tolist() == [
        [*TOWARD_ROSACEA],
        [*TOWARD_NORMAL],
        [255] * 3,
        [202, 137, 182],
        [*TOWARD_ROSACEA],
    ]
