import numpy as np
import pytest

import rosacea
from tests.makers import dataset, noise
from tests.needs import need_module


@pytest.mark.rest
def test_resnet_learns_stops_early_repeats_itself_and_saves(tmp_path):
    need_module("torch")
    labels = np.arange(40) % 2
    tints = np.uint8([[0, 60, 160], [160, 30, 0]])
    photos = [noise(n, 64) // 4 + tints[label] for n, label in enumerate(labels)]
    data = dataset(photos, labels, ["train"] * 24 + ["val"] * 8 + ["test"] * 8)
    models = [
        rosacea.train(data, "resnet18", size=64, learning_rate=0.01, batch=8) for _ in range(2)
    ]
    assert "8 of 8" in models[0].card.notes[-1]
    assert "of 50" not in models[0].card.notes[-1]
    models[0].save(tmp_path / "resnet.onnx")
    first, second, stored = (rosacea.evaluate(m, data) for m in (*models, tmp_path / "resnet.onnx"))
    assert first.right.all()
    assert first.scored[1].tolist() == second.scored[1].tolist()
    np.testing.assert_allclose(stored.scored[1], first.scored[1], atol=1e-2, rtol=1e-3)
