import os

import pytest

import rosacea
from rosacea import RosaceaError
from rosacea.datasets import sources
from rosacea.datasets.dataset import labels_of
from rosacea.datasets.names import Choices, Unsure
from rosacea.photos import opening
from tests import makers
from tests.makers import noise, resized, saved, upload, write_files, zipped

PLACES = [(split, name) for split in ("train", "val", "test") for name in ("normal", "rosacea")]
CLEAN = {
    f"{split}/{name}/{split}{name}é.png": saved(noise(n)) for n, (split, name) in enumerate(PLACES)
}
FLAT = {name.split("/")[-1]: content for name, content in CLEAN.items()}
SHEET = "file,label,split,sex\n" + "".join(f"{s}{n}é.png,{n},{s},F\n" for s, n in PLACES)


def renamed(change):
    return {change(name): content for name, content in CLEAN.items()}


@pytest.mark.parametrize(
    "files",
    [
        renamed(lambda name: f"My data/v2/{name}"),
        renamed(lambda name: f"rosacea/{name}"),
        renamed(lambda name: f"test/{name}"),
        renamed(lambda name: f"./{name}"),
        renamed(lambda name: name.replace("/", "\\")),
        renamed(str.upper),
        renamed(lambda name: name.removesuffix(".png")),
        renamed(lambda name: "{1}/{0}/{2}".format(*name.split("/"))),
        renamed(
            lambda n: (
                n.replace("train/", "Training/")
                .replace("val/", "validation/")
                .replace("test/", "testing/")
            )
        ),
        renamed(lambda name: name.replace("normal/", "Healthy/")),
        renamed(lambda name: name.replace("normal/", "no_rosacea/")),
        CLEAN
        | {
            "__MACOSX/train/normal/._a.png": b"x",
            "train/.DS_Store": b"x",
            "test/normal/Thumbs.db": b"x",
        },
        CLEAN
        | {
            "train/rosacea/coord.dat": b"1 2",
            "notes.csv": b"a,b\n1,2",
            "cropped_test/normal/1.png": saved(noise(9)),
        },
    ],
)
def test_data_as_people_save_it_gives_the_clean_result(files):
    assert upload(files).fingerprint == upload(CLEAN).fingerprint


def test_a_folder_equals_its_zip_and_lists_what_it_leaves_out(tmp_path):
    extra = {"train/rosacea/coord.dat": b"1 2", "cover.png": saved(noise(8)), ".DS_Store": b"x"}
    data = rosacea.load_data(write_files(tmp_path, CLEAN | extra))
    assert data.fingerprint == upload(CLEAN).fingerprint
    assert data.left_out == {
        "train/rosacea/coord.dat": "not a photo",
        "cover.png": "in no split, where other photos are",
    }


@pytest.mark.parametrize(
    "sheet",
    [
        SHEET.encode(),
        SHEET.encode("utf-8-sig"),
        SHEET.encode("cp1252"),
        SHEET.replace(",", "\t").encode("utf-16"),
        SHEET.replace(",", ";").replace("\n", "\r\n").encode(),
        SHEET.replace("\n", "\r").encode(),
        f"Study labels,,,\n\n{SHEET},,,\n\n".encode(),
        f"sep=;\n{SHEET.replace(',', ';')}".encode(),
        SHEET.replace(",", " , ").encode(),
        SHEET.replace("file,label", "File Name,Class").replace("normal,", "Healthy,").encode(),
        SHEET.replace(".png", "").encode(),
        SHEET.replace("é", "e\u0301").encode(),
        SHEET.replace("\nt", "\nC:\\Photos\\t").encode(),
    ],
)
def test_a_sheet_as_people_save_it_gives_the_clean_result(sheet):
    data = upload(FLAT | {"labels.csv": sheet})
    assert (data.fingerprint, data.left_out) == (upload(CLEAN).fingerprint, {})
    assert {case.groups["sex"] for case in data.cases} == {"F"}


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (SHEET + "testnormalé.png,rosacea,test,F\n", "line 8 and .* line 6 disagree"),
        (SHEET.replace(",val,", ",later,"), "which split these are.*'later'"),
        (SHEET + "a.png,normal,test,F,extra\n", "line 8, has more cells"),
        (SHEET.replace("sex", "class"), "two columns for label"),
    ],
)
def test_an_ambiguous_sheet_is_refused_with_its_line(sheet, message):
    with pytest.raises(RosaceaError, match=message):
        upload(FLAT | {"labels.csv": sheet.encode()})


def test_a_bare_name_that_fits_two_photos_is_refused():
    files = {"normal/1.png": saved(noise(0)), "rosacea/1.png": saved(noise(1))}
    with pytest.raises(RosaceaError, match="Give the folder too"):
        upload(files | {"a.csv": b"file,sex\n1.png,F"})


def test_unknown_classes_are_asked_about():
    files = renamed(lambda name: name.replace("normal/", "0/").replace("rosacea/", "1/"))
    files["test/misc/a.png"] = saved(noise(7))
    with pytest.raises(Unsure) as question:
        upload(files)
    assert [each.name for each in question.value.questions] == ["0", "1", "misc"]
    data = upload(files, **{"0": "normal", "1": "rosacea", "misc": "skip"})
    assert data.fingerprint == upload(CLEAN).fingerprint
    assert list(data.left_out) == ["up/test/misc/a.png"]


def test_an_archive_writes_nothing_and_expands_only_to_its_limit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = upload(CLEAN | {"../../train/normal/out.png": saved(noise(7))})
    assert (len(data.cases), len(data.left_out), list(tmp_path.iterdir())) == (6, 1, [])
    bomb = [("a.zip", zipped({"normal/a.png": bytes(10**6)}))]
    with pytest.raises(RosaceaError, match="expands past"):
        sources.of_uploads(bomb, sources.FileLimits(expanded_bytes=10**5))
    with pytest.raises(RosaceaError, match="more files"):
        sources.of_uploads([("a.zip", zipped(CLEAN))], sources.FileLimits(files=5))
    with pytest.raises(RosaceaError, match="not a ZIP"):
        sources.of_uploads([("a.zip", zipped(CLEAN)[:-30])], sources.FileLimits())


def test_a_made_split_is_stratified_and_keeps_copies_and_people_together():
    photos = [resized(noise(n), 39) for n in range(60)]  # Too small to search for a face.
    files = {f"{'rosacea' if n < 20 else 'normal'}/{n}.png": saved(p) for n, p in enumerate(photos)}
    files |= {
        f"rosacea/{n}-copy.jpg": saved(resized(photos[n], 37)[:, ::-1], "JPEG", quality=95)
        for n in range(10)
    }
    files["people.csv"] = (
        "file,person\n" + "".join(f"{n}.png,p{n // 4}\n" for n in range(20, 60))
    ).encode()
    data = upload(files)
    split = {case.name.split("/")[-1]: case.split for case in data.cases}
    assert all(split[f"{n}.png"] == split[f"{n}-copy.jpg"] for n in range(10))
    assert all(split[f"{n}.png"] == split[f"{n // 4 * 4}.png"] for n in range(20, 60))
    assert all(set(labels_of(data.split(name))) == {0, 1} for name in ("train", "val", "test"))
    assert 42 <= len(data.split("train")) <= 52
    assert upload({f"wrapped/{k}": v for k, v in files.items()}).fingerprint == data.fingerprint


def test_different_people_in_one_studio_are_no_duplicates(data):
    files = {f"normal/{file.name}": file for file in (data / "open/london/neutral").iterdir()}
    assert len({case.person for case in makers.loaded(files, Choices()).cases}) == 102


def test_names_that_zip_writes_without_a_flag_keep_their_accents():
    content = zipped({name.replace("é", "~~"): photo for name, photo in CLEAN.items()})
    found = sources.of_uploads(
        [("up.zip", content.replace(b"~~.png", "é.png".encode()))], sources.FileLimits()
    )
    assert sorted(found) == sorted(f"up/{name}" for name in CLEAN)
    assert (
        opening.read(found["up/test/normal/testnormalé.png"])
        == CLEAN["test/normal/testnormalé.png"]
    )


def test_a_looping_link_and_a_locked_folder_are_left_out(tmp_path, monkeypatch):
    write_files(tmp_path, CLEAN | {"lost+found/a.png": b"x"})
    (tmp_path / "train/loop").symlink_to(tmp_path / "train/loop")
    monkeypatch.setattr(os, "access", lambda path, mode: path.name != "lost+found")
    data = rosacea.load_data(tmp_path)
    assert (len(data.cases), sorted(data.left_out)) == (6, ["lost+found", "train/loop"])
