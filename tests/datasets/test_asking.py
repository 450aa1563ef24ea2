"""What the loader cannot place, it asks about. What a clinic's tools write, it reads."""

import io
import json
from datetime import datetime

import openpyxl
import pytest

import rosacea
from rosacea import Reason, RosaceaError
from rosacea.datasets.names import Choices, Unsure
from tests.makers import loaded, noise, saved, write_files

PHOTOS = [saved(noise(n)) for n in range(24)]
LABELS = [("normal", "rosacea")[n // 3 % 2] for n in range(24)]


def with_column(heading, cell, name="{}.png".format):
    rows = [f"{name(n)},{LABELS[n]},{cell(n)}" for n in range(24)]
    table = "\n".join([f"file,label,{heading}", *rows]).encode()
    return {f"{n}.png": photo for n, photo in enumerate(PHOTOS)} | {"a.csv": table}


def in_folders(path):
    return {f"{path(n)}/{n}.png".format(LABELS[n]): photo for n, photo in enumerate(PHOTOS)}


def asked(files):
    with pytest.raises(Unsure) as unsure:
        loaded(files)
    return unsure.value


@pytest.mark.parametrize(
    ("files", "column"),
    [
        *(
            (with_column(h, lambda n: n // 2), h)
            for h in ("MRN", "record_id", "Study ID", "caseNo")
        ),
        (with_column("Proband", lambda n: f"P{n // 2}"), "Proband"),
        (with_column("wer", lambda n: "ABCDEFGH"[n // 3]), "wer"),
        (in_folders(lambda n: f"{{}}/patient_{n // 3}"), "folder 2"),
        (in_folders(lambda n: f"{'ABCDEFGH'[n // 3]}/{{}}"), "folder 1"),
    ],
)
def test_what_looks_like_people_is_asked_about_and_either_answer_holds(files, column):
    [question] = asked(files).questions
    assert list(question.answers) == [column, ""]
    yes, no = (loaded(files, Choices().answering(question, each)) for each in question.answers)
    assert len({(case.person, case.split) for case in yes.cases}) in (8, 12)
    assert len({case.person for case in no.cases}) == 24


@pytest.mark.parametrize(
    "files",
    [
        with_column("site_id", lambda n: 101 + n // 2),
        with_column("Fitzpatrick", lambda n: f"Type {n % 6 + 1}"),
        with_column("MRN", lambda n: n),
        with_column("bmi", lambda n: 20 + n % 7),
        with_column("town", lambda n: ("Valencia", "Contest")[n % 2]),
        with_column("fold", lambda n: n % 5),
        in_folders(lambda n: f"{{}}/{('clinic', 'web')[n % 2]}"),
    ],
)
def test_a_group_is_not_asked_about(files):
    data = loaded(files)
    assert (len(data.cases), data.own_splits) == (24, False)


@pytest.mark.parametrize(
    ("files", "answers"),
    [
        *(
            (in_folders(lambda n, name=name: f"{name if n < 6 else 'train'}/{{}}"), {name: "test"})
            for name in ("holdout", "eval", "test_30", "Prüfung")
        ),
        (
            in_folders(lambda n: f"{{}}/{'held out' if n < 6 else 'fit'}"),
            {"fit": "train", "held out": "test"},
        ),
        (with_column("dataset", lambda n: "external" if n < 6 else "train"), {"external": "test"}),
        (with_column("is_test", lambda n: int(n < 6)), {"0": "train", "1": "test"}),
    ],
)
def test_what_looks_like_splits_is_asked_about(files, answers):
    assert [each.name for each in asked(files).questions] == [*answers, "split"]
    data = loaded(files, Choices(splits=answers))
    assert {case.photo for case in data.split("test")} == set(PHOTOS[:6])
    assert len(data.split("train")) == 18
    assert not loaded(files, Choices(columns={"split": ""})).own_splits


@pytest.mark.parametrize("heading", ["fold", "dataset", "Gruppe"])
def test_train_and_test_under_any_heading_are_kept(heading):
    data = loaded(with_column(heading, lambda n: "Test" if n < 6 else "Train"))
    assert ({case.photo for case in data.split("test")}, data.group_names) == (set(PHOTOS[:6]), [])


def test_the_command_that_a_question_gives_answers_it(command, tmp_path):
    files = in_folders(lambda n: f"{'holdout' if n < 6 else 'train'}/{{}}/p{n // 3}")
    folder, answers = write_files(tmp_path, files), ["--split-name", "holdout=test"]
    assert "--split-name NAME=SPLIT" in command("health", folder)[2]
    assert "--column person='folder 3'" in command("health", folder, *answers)[2]
    found = json.loads(
        command("health", folder, *answers, "--column", "person=folder 3", "--json")[1]
    )
    assert found["counts"]["test"] == {"normal": 3, "rosacea": 3}


def test_saved_labels_keep_the_answers_and_the_split_through_an_edit(command, tmp_path):
    files = with_column("MRN", lambda n: n // 2)
    files["a.csv"] = files["a.csv"].replace(b"rosacea", b"PPR")
    folder, table = write_files(tmp_path / "photos", files), tmp_path / "study.csv"
    saving = "health", folder, "--class", "PPR=rosacea", "--column", "person=MRN", "--save-labels"
    assert command(*saving, table)[0] == 0
    made = rosacea.load_data(folder, classes={"PPR": "rosacea"}, columns={"person": "MRN"})
    table.write_text(edited := table.read_text().replace("normal", "rosacea", 3))
    kept = rosacea.load_data(folder, labels=table)
    assert [(c.split, c.person) for c in kept.cases] == [(c.split, c.person) for c in made.cases]
    assert (command(*saving, table)[0], table.read_text()) == (2, edited)


def test_numbers_find_their_files_without_their_zeros_and_any_heading_may_name_files():
    files = with_column("sex", lambda n: "F", lambda n: (n, float(n))[n % 2])
    padded = {name.zfill(7) if name != "a.csv" else name: each for name, each in files.items()}
    assert [case.photo for case in loaded(padded).cases] == PHOTOS
    files = with_column("sex", lambda n: "F")
    files["a.csv"] = b"Export of 2026\n" + files["a.csv"].replace(b"file", b"md5hash")
    assert len(loaded(files).cases) == 24


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this study"])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize("how", ["among", "named", "as the data"])
def test_a_workbook_is_read_sheet_by_sheet(how, tmp_path):
    head = [["Clinic photos"], [], [None, "Image", "Diagnosis", "Patient", "seen"]]
    rows = [[None, n + 1, LABELS[n], n // 3, datetime(2026, 3, n + 1)] for n in range(24)]
    files = {f"{n + 1:03}.png": photo for n, photo in enumerate(PHOTOS)}
    book = {"a.xlsx": workbook(Train=head + rows[6:], Test=head + rows[:6]), "~$a.xlsx": b"lock"}
    write_files(tmp_path, files | book)
    data = rosacea.load_data(
        tmp_path / "a.xlsx" if how == "as the data" else tmp_path,
        labels=tmp_path / "a.xlsx" if how == "named" else None,
    )
    assert [data.classes[case.label] for case in data.cases] == LABELS
    assert [case.photo.read_bytes() for case in data.split("test")] == PHOTOS[:6]
    assert (data.cases[4].person, data.cases[4].groups) == ("1", {"seen": "2026-03-05"})
    assert data.left_out == {}


def test_a_workbook_that_cannot_be_read_says_what_to_do(tmp_path):
    write_files(tmp_path, {"1.png": PHOTOS[0], "a.xls": b"\xd0\xcf\x11\xe0"})
    with pytest.raises(RosaceaError, match=r"Save it as \.xlsx or CSV"):
        rosacea.load_data(tmp_path)


def test_health_needs_no_labels(command, tmp_path):
    files = {"a/1.png": PHOTOS[0], "b/1.png": PHOTOS[0], "b/2.jpg": b"text"}
    found = json.loads(command("health", write_files(tmp_path, files), "--json")[1])
    assert found["exact_duplicates"] == [["a/1.png", "b/1.png"]]
    assert (found["left_out"], found["label_conflicts"]) == ({"b/2.jpg": "not_an_image"}, [])
    assert sum(each["unlabelled"] for each in found["counts"].values()) == 2


def test_health_names_the_photos_that_lack_a_label_where_others_have_one(command, tmp_path):
    files = {"1.png": PHOTOS[0], "2.png": PHOTOS[1], "a.csv": b"file,label\n1,normal\n2,?"}
    found = json.loads(command("health", write_files(tmp_path, files), "--json")[1])
    assert found["left_out"] == {"2.png": "has no label"}


def test_features_ask_where_only_some_class_names_are_known(tmp_path):
    write_files(tmp_path, {"normal/1.png": PHOTOS[0], "cases/2.png": PHOTOS[1]})
    with pytest.raises(Unsure, match="'cases'"):
        rosacea.features(tmp_path)


@pytest.mark.parametrize(
    "start",
    [b"\0\0\0\x18ftypcrx ", b"FUJIFILMCCD-RAW ", b"II*\0\x10\0\0\0CR\2\0", b"IIRO", b"IIU\0"],
)
def test_camera_raw_is_named(start):
    assert rosacea.check(start + bytes(99)).reason == Reason.RAW_FILE
