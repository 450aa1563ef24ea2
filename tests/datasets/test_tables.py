"""The user's word defines the set, however their tools write it."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rosacea
from rosacea import RosaceaError
from rosacea.core import tables
from rosacea.datasets.names import Choices, Unsure
from rosacea.datasets.synthetic import demo
from tests import makers
from tests.makers import noise, saved, upload, write_files

ROWS = [
    (f"p{n}", ("normal", "rosacea")[n % 2], ("train", "train", "test")[n // 2]) for n in range(6)
]
PHOTO = {name: saved(noise(n)) for n, (name, _, _) in enumerate(ROWS)}
TREE = {f"{split}/{label}/{name}.png": PHOTO[name] for name, label, split in ROWS}
FLAT = {f"{name}.png": photo for name, photo in PHOTO.items()}
BY_SPLIT = {f"{split}/{name}.png": PHOTO[name] for name, _, split in ROWS}
HASH = "0123456789abcdef" * 2


def table(heading, row, only=None):
    lines = [
        row.format(name=n, label=c, split=s, hot=int(c == "rosacea"), cold=int(c == "normal"))
        for n, c, s in ROWS
        if only in (None, s)
    ]
    return "\n".join(filter(None, [heading, *lines])).encode()


def each_split(name, heading, row):
    return {name.format(split): table(heading, row, split) for split in ("train", "test")}


def found(data):
    names = {content: name for name, content in PHOTO.items()}
    return sorted((names[c.photo.read_bytes()], data.classes[c.label], c.split) for c in data.cases)


EXPORTS = {
    "Hugging Face": BY_SPLIT
    | each_split("{}/metadata.csv", "file_name,label", "{name}.png,{label}"),
    "Hugging Face, JSON lines": BY_SPLIT
    | each_split("{}/metadata.jsonl", "", '{{"file_name": "{name}.png", "label": "{label}"}}'),
    "Roboflow": {
        key.replace(".png", f"_png.rf.{HASH}.png"): photo for key, photo in BY_SPLIT.items()
    }
    | each_split(
        "{}/_classes.csv",
        "filename, normal, rosacea",
        f"{{name}}_png.rf.{HASH}.png, {{cold}}, {{hot}}",
    ),
    "Label Studio": FLAT
    | {
        "export.csv": table(
            "choice,id,image,split", "{label},7,/data/upload/1/0a1b2c3d-{name}.png,{split}"
        )
    },
    "Label Studio, JSON": FLAT
    | {
        "export.json": json.dumps(
            [{"image": f"/data/local-files/?d={n}.png", "skin": c, "split": s} for n, c, s in ROWS]
        ).encode()
    },
    "Kaggle": {key.replace("/", "_images/"): photo for key, photo in BY_SPLIT.items()}
    | each_split("{}.csv", "id,target", "{name},{label}")
    | {"sample_submission.csv": table("id,target", "{name},normal", "test")},
    "train.csv beside flat photos": FLAT
    | each_split("{}_labels.csv", "image_id,dx", "{name},{label}"),
    "a lone column for rosacea": BY_SPLIT | {"a.csv": table("file,Rosacea", "{name},{hot}")},
    "ids without labels": {f"{c}/{n}.png": PHOTO[n] for n, c, _ in ROWS}
    | {"a.csv": table("image_id,split", "{name},{split}")},
    "only test is a folder": {key.removeprefix("train/"): photo for key, photo in TREE.items()},
    "only test is marked": FLAT
    | {"a.csv": table("file,label,split", "{name},{label},{split}").replace(b",train", b",")},
    "two tables": FLAT
    | {
        "a.csv": table("file,class_name", "{name},{label}"),
        "b.csv": table("file,split", "{name},{split}"),
    },
    "a lesser heading beside label": BY_SPLIT
    | {"a.csv": table("id,file,label,category", "1,{name},{label},web")},
    "a table of other things": TREE | {"a.csv": b"id,label\n1,cat", "b.json": b"[1]"},
    "a broken table of other things": TREE | {"stock.csv": b"id,name\nx1,cream,50 ml"},
    "its own results": TREE
    | {"r.csv": b"file,label,outcome,similarity_normal\np0.png,rosacea,unclear,0"},
    "its own figures": {key.removeprefix("train/"): photo for key, photo in TREE.items()}
    | {"out/tables.md": b"x", "out/figure-1.png": saved(noise(9))},
    "a note of two lines": BY_SPLIT
    | {"a.csv": table("file,label,note", '{name},{label},"one,\ntwo"')},
}


@pytest.mark.parametrize("name", EXPORTS)
def test_a_set_as_a_tool_exports_it(name):
    assert found(upload(EXPORTS[name])) == ROWS


def test_ids_that_repeat_in_each_split_find_their_own_photo():
    files = {
        f"{s}/{n % 2 if s == 'test' else n}.png": PHOTO[name] for n, (name, _, s) in enumerate(ROWS)
    }
    files |= {
        "train.csv": b"id,label\n0,normal\n1,rosacea\n2,normal\n3,rosacea",
        "test.csv": b"id,label\n0,normal\n1,rosacea",
    }
    assert found(upload(files)) == ROWS


def test_several_folders_and_a_csv_as_the_data(tmp_path):
    write_files(
        tmp_path,
        TREE
        | {
            "lists/all.csv": table(
                "path,label,split", "../{split}/{label}/{name}.png,{label},{split}"
            )
        },
    )
    write_files(tmp_path, {"ids.csv": table("path,label", "{name},{label}")})
    for places in (
        [tmp_path / "train", tmp_path / "test"],
        tmp_path / "lists/all.csv",
        tmp_path / "ids.csv",
    ):
        assert found(rosacea.load_data(places)) == ROWS
    classes = rosacea.load_data([tmp_path / "train/normal", tmp_path / "train/rosacea"])
    assert ([row[:2] for row in found(classes)], classes.own_splits) == (
        [row[:2] for row in ROWS[:4]],
        False,
    )


def test_a_table_with_labels_lists_exactly_the_photos():
    files = {f"Rosacea/{key}": photo for key, photo in FLAT.items()}
    data = upload(files | {"Rosacea/a.csv": b"file,label\np0,normal\np1,rosacea\np2,\np3,NA"})
    assert [row[:2] for row in found(data)] == [("p0", "normal"), ("p1", "rosacea")]
    assert (
        list(data.left_out.values())
        == ["not in the table of labels"] * 2 + ["its label is blank"] * 2
    )


def test_a_table_as_the_data_leaves_out_only_what_it_names(tmp_path):
    write_files(
        tmp_path, FLAT | {"notes.txt": b"x", "a.csv": b"file,label\np0,normal\nlost,normal"}
    )
    assert list(rosacea.load_data(tmp_path / "a.csv").left_out) == ["lost"]


def test_an_unknown_person_is_nobody():
    data = upload(
        TREE | {"a.csv": b"file,participant_id\np0,NA\np1,NA\np2,A\np3,a\np4,unknown\np5,unknown"}
    )
    assert len({case.person for case in data.cases}) == 5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            table("file,label,note", "{name},{label},ok").replace(
                b"rosacea,ok", b'rosacea,"5 cm', 1
            ),
            'line 3, opens a "',
        ),
        (table("file,grade", "{name},{hot}"), "the columns file, grade.*--column label=NAME"),
        (table("file,dx,target", "{name},{label},{label}"), "--column label=dx"),
        (table("file,normal,rosacea", "{name},1,1"), "line 2 is marked as both"),
    ],
)
def test_what_is_ambiguous_names_its_cause(content, message):
    with pytest.raises(RosaceaError) as error:
        makers.loaded(FLAT | {"a.csv": content}, Choices())
    assert re.search(message, error.value.for_command)


def test_the_user_settles_the_column_and_its_classes(tmp_path):
    write_files(tmp_path, BY_SPLIT | {"a.csv": table("file,label,my grade", "{name},cat,{hot}")})
    with pytest.raises(Unsure, match="'0', '1'"):
        rosacea.load_data(tmp_path, columns={"label": "my grade"})
    data = rosacea.load_data(
        tmp_path, classes={"0": "normal", "1": "rosacea"}, columns={"label": "my grade"}
    )
    assert found(data) == ROWS
    assert data.summary() == (
        f"Read {tmp_path.name}: 6 photos, from a.csv (file, label from my grade). "
        "Its splits: train 2 normal, 2 rosacea; test 1 normal, 1 rosacea."
    )
    with pytest.raises(RosaceaError, match="has a column 'nothing'"):
        rosacea.load_data(tmp_path, columns={"person": "nothing"})


def described(data):
    return data.fingerprint, [
        (c.name, c.label, c.split, c.person, dict(c.groups)) for c in data.cases
    ]


def edits(names):
    return st.dictionaries(st.sampled_from(names), st.sampled_from([0, 1, None]), max_size=4)


ODD = {
    f"{('normal', 'rosacea')[n % 2]}/{name}.png": saved(noise(n % 9))
    for n, name in enumerate(
        ["a", "A", "=1+1", "'=b", 'q"c', "d,e;f", " g", "é", "-h", "NA", "copy"]
    )
}
PEOPLE = (
    "file,person,note\n" + 'normal/a.png,-P,=x\nrosacea/é.png,-p,"two\nlines"\nnormal/copy.png,\'q,'
)


@given(edits(list(ODD)), st.integers(0, 9))
def test_a_runs_labels_give_the_same_data_after_any_edits(tmp_path_factory, changes, seed):
    files = ODD | {"people.csv": PEOPLE.encode()}
    edited = makers.edited(makers.loaded(files, Choices(seed=seed)), changes)
    labels = write_files(
        tmp_path_factory.mktemp("run"), {"labels.csv": tables.to_csv(edited.rows())}
    )
    again = makers.loaded(files, Choices(labels=labels / "labels.csv"))
    assert described(again) == described(edited)


@given(st.data())
def test_the_same_holds_on_the_demo_set(tmp_path_factory, drawn):
    edited = makers.edited(
        demo.demo(), drawn.draw(edits([case.name for case in demo.demo().cases]))
    )
    labels = write_files(
        tmp_path_factory.mktemp("run"), {"labels.csv": tables.to_csv(edited.rows())}
    )
    again = rosacea.load_data("demo", labels=labels / "labels.csv")
    assert (described(again), again.synthetic) == (described(edited), True)


def test_the_label_none_is_asked_about_and_rows_that_disagree_on_a_group_say_so():
    with pytest.raises(Unsure, match="'None'"):
        upload(FLAT | {"a.csv": b"file,label\np0,None\np1,rosacea"})
    [case] = upload(FLAT | {"a.csv": b"file,label,sex,site\np0,normal,F,a\np0,normal,M,a"}).cases
    assert case.groups == {"sex": "(rows disagree)", "site": "a"}


def test_a_table_named_after_a_folder_means_that_folders_photos(tmp_path):
    files = {
        "clinic/1.png": PHOTO["p0"],
        "web/1.png": PHOTO["p1"],
        "web.csv": b"file,label\n1.png,rosacea",
    }
    data = rosacea.load_data(write_files(tmp_path, files) / "web.csv")
    assert [case.name for case in data.cases] == ["web/1.png"]
