"""The audit's rules, on a model whose every answer is scripted."""

from dataclasses import replace

import numpy as np
import pytest

from rosacea import Outcome, Result, RosaceaError, Workspace
from rosacea.datasets.dataset import Case, Dataset
from rosacea.datasets.synthetic import paint
from rosacea.evaluation import audit, metrics
from rosacea.modelfile.card import Card
from rosacea.modelfile.stored import StoredModel
from tests.makers import noise

NORMAL, UNCLEAR, ROSACEA, _ = Outcome
BOX = np.array([[4.0, 8], [12, 12]])


class Scripted:
    """Right about each photo, which carries its number, but for the listed exceptions."""

    card = Card("scripted")

    def __init__(self, reverses=(), withholds=(), ignores_skin=(), unsure=()):
        self.answers = reverses, withholds, ignores_skin, unsure

    def check_all(self, photos, workspace):
        reverses, withholds, ignores_skin, unsure = self.answers
        number = int(photos[0][0, 0, 0])
        right, wrong = (ROSACEA, NORMAL) if number % 2 else (NORMAL, ROSACEA)
        outcomes = [
            UNCLEAR if number in unsure else right,
            UNCLEAR if number in withholds else right,
            wrong if number in reverses else right,
            ROSACEA if number in ignores_skin else NORMAL,
        ]
        return [Result(outcome) for outcome in outcomes[: len(photos)]]


@pytest.fixture(autouse=True)
def quick_trials(monkeypatch):
    monkeypatch.setattr(audit, "CHANGES", {"dim": np.copy, "tilt": np.copy})
    monkeypatch.setattr(StoredModel, "landmarks", lambda self, pixels: BOX)
    monkeypatch.setattr(paint, "painted_over", lambda pixels, landmarks: pixels)


def audited(model, count=40, darker=1, each_class=50):
    cases = []
    for number in range(count):
        pixels = noise(number // 2) // (darker if number % 2 else 1)
        pixels[0, 0, 0] = number
        cases.append(Case("", pixels, f"{number:03}", number % 2, "test", str(number)))
    broken = replace(cases[0], photo=b"no photo", digest="999")
    return audit.audit(
        model, Dataset("", (broken, *cases[::-1]), synthetic=True), "test", Workspace(), each_class
    )


@pytest.mark.parametrize(
    ("count", "reversed_", "passed"), [(40, 2, True), (40, 3, False), (8, 1, True), (8, 2, False)]
)
def test_a_change_may_reverse_one_verdict_or_one_in_twenty(count, reversed_, passed):
    report = audited(Scripted(reverses=range(reversed_)), count)
    finding = report.findings[0]
    assert (report.passed, finding.status) == (passed, "passed" if passed else "failed")
    assert finding.values == {
        "dim": metrics.proportion(0, count),
        "tilt": metrics.proportion(reversed_, count),
    }
    assert f"(tilt), {reversed_} of {count} verdicts" in finding.sentence
    assert (
        report.verdict
        == f"The model {'passes' if passed else 'fails'} the audit on {count} synthetic photos."
    )


def test_a_withheld_verdict_is_reported_and_is_no_reversal():
    finding = audited(Scripted(withholds=range(9), unsure=[0, 1])).findings[0]
    assert finding.passed
    assert "any of the 38 verdicts" in finding.sentence
    assert "(dim), 7 become unclear" in finding.sentence


def test_a_model_that_never_decides_fails():
    report = audited(Scripted(unsure=range(40)))
    assert [finding.status for finding in report.findings] == ["failed", "failed", "passed"]


@pytest.mark.parametrize(("still", "passed"), [(5, True), (6, False)])
def test_a_quarter_may_stay_flagged_without_their_skin(still, passed):
    report = audited(Scripted(ignores_skin=range(2 * still)))
    assert report.passed is report.findings[1].passed is passed
    assert report.findings[1].values == {"skin painted over": metrics.proportion(still, 20)}
    assert ("comes from the skin" in report.findings[1].sentence) is passed


def test_a_shortcut_in_the_data_is_a_warning_only():
    report = audited(Scripted(), darker=3)
    finding = report.findings[2]
    assert (report.to_dict()["passed"], finding.status) == (True, "warning")
    assert [each.value for each in finding.values.values()][:4] == [0.5, 0.5, 0.5, 1]
    assert "brightness (AUC 1.00) or sharpness (AUC 0.94)" in finding.sentence


def test_the_properties_of_a_photo():
    size, across, down, brightness, sharpness = audit._properties(
        np.full((16, 32, 3), 70, np.uint8), BOX
    )
    assert (size, across, down, brightness, sharpness) == (1 / 16, 1 / 4, 5 / 8, 70, 0)


def test_a_few_of_each_class_are_drawn_by_content_and_both_are_needed():
    report = audited(Scripted(reverses=range(6, 40)), each_class=3)
    assert (report.photos, report.passed) == (6, True)
    with pytest.raises(RosaceaError, match="both classes"):
        audited(Scripted(), count=1)


def test_without_faces_nothing_can_be_shown_about_skin_or_shortcuts(monkeypatch):
    monkeypatch.setattr(StoredModel, "landmarks", lambda self, pixels: None)
    _, skin, shortcuts = audited(Scripted()).findings
    assert (skin.passed, skin.values, "flags no rosacea" in skin.sentence) == (False, {}, True)
    assert shortcuts.sentence.startswith("Too few faces")


def test_clean_data_gets_no_warning_and_each_finding_gives_its_limit():
    report = audited(Scripted())
    assert report.findings[2].sentence.startswith("Neither")
    assert [finding.limit for finding in report.findings] == [0.05, 0.25, 0.8]
    assert report.verdict.endswith("40 synthetic photos.")
