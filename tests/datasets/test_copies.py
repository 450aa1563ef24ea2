"""Copies and people: nothing planted is scored, and no stranger is dropped."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageOps

import rosacea
from rosacea.app.lab import running
from rosacea.app.lab.state import Lab
from rosacea.core.paths import COMPOSITES, ROOT
from rosacea.datasets import copies
from rosacea.methods.catalogue import method
from rosacea.photos import prints
from rosacea.photos.decoding import Original
from tests.makers import loaded, noise, resized, saved, write_files

# The dark composites each blend 8 of the same 13 photos, so some really are near copies.
FACES = [Image.open(file) for file in sorted(COMPOSITES.glob("[flm]*.jpg"))]
COPIES = {
    "saved": lambda face, random: face,
    "resized": lambda face, random: face.resize([int(random.integers(170, 400))] * 2),
    "mirrored": lambda face, random: ImageOps.mirror(face),
    "turned": lambda face, random: face.rotate(int(random.choice([-15, 7, 15, 90])), Image.BICUBIC),
    "cropped": lambda face, random: face.crop([*random.integers(0, 45, 2).tolist(), 225, 240]),
    "framed": lambda face, random: ImageOps.expand(face, int(random.integers(20, 300)), "navy"),
}
CLASSES = ("normal", "rosacea")


def planted(seed):
    """Arbitrary labels. Test has 8 strangers, a copy of each kind, and 2 of train's people."""
    random = np.random.default_rng(seed)
    faces = [FACES[n] for n in random.permutation(len(FACES))]
    files = {f"{n}.jpg": saved(face, "JPEG", quality=92) for n, face in enumerate(faces[:26])}
    rows = [f"{n}.jpg,{CLASSES[n % 2]},{'train' if n < 16 else 'test'},{n:03}" for n in range(24)]
    rows += [f"{24 + n}.jpg,{CLASSES[n]},test,{10 + n}.0" for n in range(2)]
    for n, (kind, copy) in enumerate(COPIES.items()):
        files[f"{kind}.jpg"] = saved(
            copy(faces[n], random), "JPEG", quality=int(random.integers(70, 95))
        )
        rows.append(f"{kind}.jpg,{CLASSES[n % 2]},test,n.a.")
    return files | {"labels.csv": "\n".join(["file,label,split,patient", *rows]).encode()}


STRANGERS = {f"{n}.jpg" for n in range(16, 24)}


def scored(evaluation):
    return {case.name for case in evaluation.cases}


@pytest.mark.parametrize("seed", range(3))
def test_nothing_planted_is_scored_and_no_stranger_is_dropped(seed, command, tmp_path):
    files, workspace = planted(seed), rosacea.Workspace()
    folder, pca = write_files(tmp_path / "a", files), ("--method", "pca", "--size", 16)
    data = rosacea.load_data(folder, workspace=workspace)
    assert scored(rosacea.evaluate("pca", data, size=16)) == STRANGERS
    [compared] = rosacea.compare(data, ["pca"], settings={"size": 16}).runs.values()
    assert scored(compared.evaluation) == STRANGERS

    saving = "--save", tmp_path / "m.onnx", "--json"
    found = json.loads(command("evaluate", folder, *pca, *saving)[1])
    assert (found["photos"], found["seen"], found["shared"]) == (8, 0, 8)
    assert scored(rosacea.evaluate(tmp_path / "m.onnx", data, "all")) == STRANGERS

    lab = Lab(hosted=False)
    running.read_files(lab, "a", "a", lambda _: files)
    lab.jobs[-1].ended.wait(60)
    running.start(lab, running.study_of(lab, "a", method("pca", size=16)), "a", "pca")
    lab.jobs[-1].ended.wait(60)
    running.open_test(lab, lab.runs[1])
    lab.jobs[-1].ended.wait(60)
    assert scored(lab.runs[1].run.evaluation) == STRANGERS

    leaks = json.loads(command("health", folder, "--json")[1])["leaks"]
    expected = [[f"{n}.jpg", f"{kind}.jpg"] for n, kind in enumerate(COPIES)]
    assert sorted(leaks) == sorted([*expected, ["10.jpg", "24.jpg"], ["11.jpg", "25.jpg"]])


def test_the_audit_a_report_and_its_replay_leave_them_out_too(command, tmp_path):
    folder, pca = write_files(tmp_path / "a", planted(3)), ("--method", "pca", "--size", 16)
    audit = json.loads(command("audit", folder, *pca, "--json")[1])
    assert (audit["photos"], audit["shared"]) == (8, 8)
    command("report", folder, *pca, "-o", tmp_path / "out")
    rows = (tmp_path / "out/private/cases.csv").read_text().splitlines()[1:]
    assert {row.split(",")[0] for row in rows} == STRANGERS
    assert command("replay", tmp_path / "out", folder)[0] == 0


@pytest.mark.parametrize("seed", range(4, 6))
def test_a_made_split_and_its_folds_keep_each_copy_with_its_original(seed):
    files = planted(seed)
    files["labels.csv"] = files["labels.csv"].replace(b"split", b"site")
    files["labels.csv"] = files["labels.csv"].replace(b",train", b",a").replace(b",test", b",b")
    data = loaded(files)
    people = {case.name: (case.person, case.split) for case in data.cases}
    assert all(people[f"{n}.jpg"] == people[f"{kind}.jpg"] for n, kind in enumerate(COPIES))
    assert len(set(people.values())) == 24
    folded = rosacea.evaluate("knn-l2", data, folds=3, size=16, neighbours=1)
    assert len(folded.cases) == len(data.cases) - len(data.split("test"))


@pytest.mark.parametrize("seed", range(6, 8))
def test_a_model_file_knows_copies_without_the_originals(seed, tmp_path):
    files = planted(seed)
    rosacea.train(loaded(files), "pca", size=16).save(tmp_path / "m.onnx")
    later = {name: files[name] for name in (*STRANGERS, *(f"{kind}.jpg" for kind in COPIES))}
    found = rosacea.evaluate(tmp_path / "m.onnx", loaded(later | {"t.csv": files["labels.csv"]}))
    assert (scored(found), found.to_dict()["seen"]) == (STRANGERS, 6)


def test_folds_from_a_model_leave_out_what_it_was_trained_on():
    files = {f"{CLASSES[n % 2]}/{n}.jpg": saved(face, "JPEG") for n, face in enumerate(FACES)}
    first = rosacea.train(loaded(dict(list(files.items())[:16])))
    found = rosacea.evaluate("screening", data := loaded(files), folds=3, start=first)
    pool = {case.name for case in data.cases if case.split != "test"}
    assert scored(found) == pool - set(list(files)[:16])
    assert found.to_dict()["seen"] == len(pool) - len(found.cases)


def test_a_models_unusable_training_photos_are_seen_too():
    files = {f"{CLASSES[n % 2]}/{n}.jpg": saved(face, "JPEG") for n, face in enumerate(FACES[:13])}
    wall = {"rosacea/wall.png": saved(resized(noise(0), 64))}
    model = rosacea.train(loaded(dict(list(files.items())[:12]) | wall))
    assert scored(rosacea.evaluate(model, loaded(files | wall))) == {"normal/12.jpg"}


def test_a_tight_face_is_known_when_it_is_turned_and_then_framed():
    tight = [face.crop((52, 60, 204, 214)).resize((300, 300)) for face in FACES[:6]]
    framed = [ImageOps.expand(face.rotate(6, Image.BICUBIC), 90, "white") for face in tight]
    files = {
        f"normal/{n:02}.jpg": saved(each, "JPEG", quality=90)
        for n, each in enumerate(tight + framed)
    }
    people = [case.person for case in loaded(files).cases]
    assert (people[:6], len(set(people))) == (people[6:], 6)


def test_screenshots_of_one_layout_are_as_many_people_as_they_show():
    def screenshot(face):
        screen = Image.fromarray(resized(noise(0, 60), 700, 1100))
        screen.paste(face, (300, 200))
        return saved(screen, "JPEG")

    files = {f"normal/{n}.jpg": screenshot(face) for n, face in enumerate(FACES[:8])}
    files["normal/plain.jpg"] = saved(FACES[0], "JPEG")
    people = [case.person for case in loaded(files).cases]
    assert (len(set(people)), people[0]) == (8, people[-1])


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        ("007|7|7.0|7,0", 1),
        ("P-01|p1|P 001|p2", 2),
        ("1-12|11-2|112|0", 4),
        ("n.a.|n.a.|not recorded|Not recorded", 4),
        ("keine Angabe|keine Angabe|keine Angabe|1|2|3|4|5", 8),
        ("Okonkwo|Okonkwo|1|2|3|4|5", 6),
        ("943 476 5919|9434765919|943-476-5919", 1),
        ("Ann|ann|Nan Lee|Nan Lee", 2),
    ],
)
def test_people_as_spreadsheets_write_them(cells, count):
    rows = [f"{n}.png;normal;{cell}" for n, cell in enumerate(cells.split("|"))]
    files = {f"{n}.png": saved(noise(n)) for n in range(len(rows))}
    data = loaded(files | {"a.csv": "\n".join(["file;label;patient", *rows]).encode()})
    assert len({case.person for case in data.cases}) == count


def test_the_search_finds_planted_rows_and_no_others():
    vectors = np.random.default_rng(0).normal(size=(3000, prints.LENGTH))
    vectors[-40:] = vectors[:40] + 1.4 * vectors[-40:]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    assert list(copies.nearest(vectors, 0.4, 0.6)) == [(n, 2960 + n) for n in range(40)]


def test_a_print_that_a_released_model_holds_still_matches():
    ours = [prints.of(Original(ROOT / "tests/fixtures/face.jpg")), prints.of(Original(FACES[5]))]
    assert prints.among(ours, ["/////ydsdVHScLrHiryvuDBXJ5/OlznupraaaTfkulM="]).tolist() == [
        True,
        False,
    ]


def test_a_short_print_is_the_same_whatever_the_signs_that_would_draw_the_face():
    ours = prints.of(Original(FACES[0]))
    flips = np.tile(np.random.default_rng(0).choice([1, -1], prints.GROUPS), 8)
    assert replace(ours, vectors=ours.vectors * flips).short() == ours.short()


def test_the_shipped_model_knows_its_photos_saved_again(data):
    files = sorted(data.glob("paper/train/*/*"))[::50]
    again = {f"{file.parent.name}/{file.stem}.png": saved(Image.open(file)) for file in files}
    with pytest.raises(rosacea.RosaceaError, match="15 that taught the skin network"):
        rosacea.evaluate(None, loaded(again))
