"""The lessons and the teaching of the skin network, on composite faces."""

import numpy as np
import pytest

import rosacea
from rosacea.anatomy import layout, template
from rosacea.datasets.dataset import Case
from tests.needs import need_module
from tools.build import data
from tools.graph import picture
from tools.teaching import camera, faces, lessons, skin_changes
from tools.teaching.skin_changes import Skin


def aligned(pixels):
    skin = np.uint8(255) * template.skin(template.SIDE)
    return np.dstack([rosacea.check(pixels).face.aligned, skin])


def redness(light, region):
    return (light[0] - light[1])[
        template.regions(template.SIDE) == template.REGIONS.index(region)
    ].mean()


@pytest.fixture
def pools(clear, red):
    def of(name):
        return [faces.Face(aligned(red if "rosacea" in name else clear), 200, None, True)]

    return lessons.pools({name: of(name) for name in data.TAUGHT})


def test_the_network_sees_no_eyes_no_lips_and_no_exposure(clear):
    face = aligned(clear)
    marked, dim = face.copy(), face.copy()
    marked[52:70], marked[136:146, 80:112] = 0, 0
    dim[..., :3] //= 2
    assert camera.as_it_is(marked) == pytest.approx(camera.as_it_is(face), abs=1e-3)
    assert abs(camera.as_it_is(dim) - camera.as_it_is(face)).max() < 0.05
    assert picture.shown().shape == (layout.GRID * layout.STRIDE,) * 2


def test_a_graft_and_a_transfusion_carry_the_donors_cheeks_and_relief_does_not(clear, red):
    own, donor = Skin(aligned(clear)), Skin(aligned(red))

    def pattern(light):
        return redness(light, "cheeks") - redness(light, "sides")

    gap = pattern(donor.light) - pattern(own.light)
    assert gap > 0.15
    assert pattern(skin_changes.grafted(own, donor, 1)) == pytest.approx(gap, rel=0.25)
    assert pattern(skin_changes.transfused(own, donor, np.random.default_rng(0))) > 0.5 * gap
    assert abs(pattern(skin_changes.embossed(donor))) < 0.05 * gap


def test_a_batch_has_each_class_in_its_share_and_its_rosacea_is_redder(pools):
    pictures, labels = lessons.batch(pools, 100, np.random.default_rng(0))
    assert np.bincount(labels).tolist() == pytest.approx([48, 35.5, 16.5], abs=1)
    reds = (pictures[:, 0] - pictures[:, 1])[:, 36:64].mean(axis=(1, 2))
    reds -= (pictures[:, 0] - pictures[:, 1])[:, 80:].mean(axis=(1, 2))
    assert np.median(reds[labels == 1]) > np.quantile(reds[labels == 0], 0.75)


def test_a_fold_keeps_whole_people_from_its_network():
    sets = {
        name: [Case(f"{n}", b"", f"{name}{n}", 0, "train", f"{name} {n // 2}") for n in range(12)]
        for name in data.FOLDED
    }
    folds = data.fold_of_each_person(sets)
    assert np.bincount([*folds.values()]).tolist() == [2 * len(data.FOLDED)] * 3


@pytest.mark.rest
def test_teaching_that_is_stopped_goes_on_to_the_same_weights(pools, tmp_path, monkeypatch):
    need_module("torch")
    import torch

    from tools.teaching import network, teach

    class Stopping(teach.Batches):
        def __getitem__(self, step):
            if step == 3:
                raise KeyboardInterrupt
            return super().__getitem__(step)

    def taught(kind, progress):
        torch.manual_seed(0)
        teach.teach(pupil := network.Pupil(), kind(pools, 0), tmp_path / progress)
        return pupil.state_dict()

    for name, value in {"STEPS": 4, "BATCH": 3, "SAVE_EVERY": 2, "cores": lambda: 1}.items():
        monkeypatch.setattr(teach, name, value)
    whole = taught(teach.Batches, "whole")
    with pytest.raises(KeyboardInterrupt):
        taught(Stopping, "parts")
    resumed = taught(teach.Batches, "parts")
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)
    assert whole["head.weight"].any()
