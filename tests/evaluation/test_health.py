from rosacea import Workspace
from rosacea.core.paths import COMPOSITES
from rosacea.datasets.synthetic import changes
from rosacea.datasets.synthetic.demo import demo
from rosacea.evaluation.health import health
from rosacea.photos import decoding
from tests.makers import noise, resized, saved, upload


def test_health_finds_what_was_planted():
    faces = [case.photo for case in demo().cases[::30]]
    report = health(
        upload(
            {
                "train/normal/a.jpg": faces[0],
                "train/rosacea/a-again.jpg": faces[0],
                "train/normal/b.jpg": faces[1],
                "test/normal/b-small.png": saved(resized(decoding.decode(faces[1]), 230)),
                "test/rosacea/c.jpg": faces[2],
                "test/rosacea/text.jpg": b"no",
                "test/rosacea/wall.png": saved(noise(0)),
            }
        ),
        Workspace(),
    )
    copies, leak = (
        ["up/train/normal/a.jpg", "up/train/rosacea/a-again.jpg"],
        ["up/test/normal/b-small.png", "up/train/normal/b.jpg"],
    )
    assert (report.exact_duplicates, report.label_conflicts) == ([copies], [copies])
    assert (report.near_duplicates, report.leaks) == ([leak], [leak])
    assert report.unusable == {"up/test/rosacea/wall.png": "no_face"}
    assert report.left_out == {"up/test/rosacea/text.jpg": "not_an_image"}
    assert report.counts["test"] == {"normal": 1, "rosacea": 2}


def test_turned_and_cropped_copies_are_leaks_and_similar_faces_are_not():
    # The dark composites each blend 8 of the same 13 photos, so some really are near copies.
    faces = [decoding.decode(file) for file in sorted(COMPOSITES.glob("[fl]*.jpg"))]
    files = {
        f"train/normal/{n:02}.jpg": saved(face, "JPEG", quality=90) for n, face in enumerate(faces)
    }
    for n in range(0, 24, 4):
        copy = changes.moved(1.1, 0.02, 2 * n - 18)(faces[n])[:, :: -1 if n % 8 else 1]
        files[f"test/normal/{n:02}.jpg"] = saved(
            changes.lit(0.8)(copy[10:, 5:]), "JPEG", quality=85
        )
    report = health(upload(files), Workspace())
    expected = [
        [f"up/{split}/normal/{n:02}.jpg" for split in ("test", "train")] for n in range(0, 24, 4)
    ]
    assert report.leaks == report.near_duplicates == expected
