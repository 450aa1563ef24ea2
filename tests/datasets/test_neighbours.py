import numpy as np
import pytest

from rosacea.datasets import neighbours


@pytest.mark.parametrize("leaf", [5000, 100])
def test_planted_copies_are_found_with_and_without_the_trees(leaf, monkeypatch):
    monkeypatch.setattr(neighbours, "LEAF", leaf)
    random = np.random.default_rng(0)
    prints = random.normal(size=(3000, 12, 12))
    prints[-40:] = prints[:40] + 0.3 * prints[-40:]
    prints[-20:] = prints[-20:, :, ::-1]
    prints /= np.linalg.norm(prints, axis=(1, 2), keepdims=True)
    found = neighbours.candidates(prints, 0.8).items()
    assert {later: [each[1:] for each in near] for later, near in found} == {
        2960 + n: [(n, n >= 20)] for n in range(40)
    }
