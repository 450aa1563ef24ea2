from rosacea import Workspace
from rosacea.datasets.synthetic.demo import demo
from rosacea.evaluation.health import health
from rosacea.photos import decoding
from tests.makers import resized, saved, upload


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
                "test/rosacea/broken.jpg": b"no",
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
    assert report.unusable == {"up/test/rosacea/broken.jpg": "not_an_image"}
    assert report.counts["test"] == {"normal": 1, "rosacea": 2}
