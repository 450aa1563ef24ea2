import numpy as np

from rosacea.anatomy import layout


def test_every_feature_is_shared_out_in_full():
    np.testing.assert_allclose(layout.region_shares(layout.features()).sum(axis=1), 1, atol=1e-6)


def test_every_feature_has_a_name_of_its_own():
    assert len({feature.name for feature in layout.features()}) == len(layout.features())
