from dataclasses import replace

import numpy as np
import pytest

from rosacea import Outcome, Reason, Result
from rosacea.datasets.dataset import Case
from rosacea.evaluation import metrics
from rosacea.evaluation.compare import mcnemar
from rosacea.evaluation.scoring import Evaluation
from rosacea.modelfile.card import Card
from tests.makers import dataset, noise


def at(found, threshold):
    return replace(found, results=[result.at(threshold) for result in found.results])


def evaluation(labels, results):
    return Evaluation(
        dataset(list(map(noise, range(len(labels)))), labels, ["test"] * len(labels)).cases, results
    )


def test_a_photo_without_a_verdict_is_a_miss():
    unclear, unusable = Result(Outcome.UNCLEAR, score=0.01), Result.unusable(Reason.NO_FACE)
    results = [
        *map(Result.of_score, (1, 2, -3)),
        unclear,
        unusable,
        *map(Result.of_score, (-1, -2, 0.5)),
        unclear,
    ]
    found = evaluation([1] * 5 + [0] * 4, results)
    assert found.counts == {"tp": 2, "fp": 1, "tn": 2, "fn": 1, "unclear": 2, "unusable": 1}
    figures = found.to_dict()
    expected = {
        "accuracy": 4 / 9,
        "recall": 2 / 5,
        "precision": 2 / 3,
        "f1": 1 / 2,
        "specificity": 1 / 2,
    }
    assert {name: figures[name] for name in expected} == pytest.approx(expected)
    assert [result.score for _, result in found.mistakes()] == [-3, 0.5, 0.01, 0.01, None]
    assert at(found, 0.7).counts == {
        "tp": 2,
        "fp": 0,
        "tn": 4,
        "fn": 2,
        "unclear": 0,
        "unusable": 1,
    }
    assert found.predictive_values(0.1)["positive_predictive_value"].value == pytest.approx(
        0.04 / (0.04 + 0.225)
    )


def test_mcnemar_counts_only_the_disagreements():
    always = evaluation([1] * 20, [Result.of_score(1)] * 20)
    mostly = evaluation([1] * 20, [Result.of_score(n - 5) for n in range(20)])
    assert (mcnemar(always, mostly), mcnemar(always, always)) == (pytest.approx(2 / 2**6), 1)


@pytest.fixture
def mixed():
    """Three classes, two groups, and a different count in most cells."""
    scores = {0: [-2, -1, -3, 4], 1: [5, -6, 1, -7, None], 2: [9, -9]}
    pairs = [(label, score) for label, each in scores.items() for score in each]
    cases = [
        Case(f"{n}.jpg", b"", str(n), label, "val", str(n), {"site": "a"} if n % 2 else {})
        for n, (label, _) in enumerate(pairs)
    ]
    results = [
        Result.unusable(Reason.BLURRED)
        if score is None
        else Result.of_score(score, similarities={"normal": 0, "rosacea": score, "acne": 0.5})
        for _, score in pairs
    ]
    return Evaluation(cases, results, 3, True, ("normal", "rosacea", "acne"))


def test_every_figure_and_interval_of_the_json(mixed):
    expected = {
        "accuracy": metrics.proportion(5, 9),
        "recall": metrics.proportion(2, 5),
        "precision": metrics.proportion(2, 3),
        "f1": metrics.f1(2, 4),
        "specificity": metrics.proportion(3, 4),
        "auc": metrics.auc(np.repeat([0, 1], 4), np.array([-2, -1, -3, 4, 5, -6, 1, -7])),
        "false_alarm_rate": metrics.proportion(1, 4),
        "false_clear_rate": metrics.proportion(2, 5),
    }
    acne = {"resembles_normal": 1, "unclear": 0, "resembles_rosacea": 1, "unusable": 0}
    found = mixed.to_dict()
    every = found.pop("against_all")
    assert [every[key] for key in ("tp", "fp", "tn", "photos")] == [2, 2, 4, 11]
    assert (every["specificity"], every["precision"], every["auc"]) == pytest.approx(
        (4 / 6, 0.5, 11 / 24)
    )
    assert every.keys() == found.keys() - {"further_classes"}
    assert found == {
        **{"tp": 2, "fp": 1, "tn": 3, "fn": 2, "unclear": 0, "unusable": 1},
        **{name: each.value for name, each in expected.items()},
        "intervals": {name: [each.low, each.high] for name, each in expected.items()},
        **{
            "photos": 9,
            "seen": 0,
            "shared": 0,
            "copies": 0,
            "left_out": 3,
            "synthetic": True,
            "further_classes": {"acne": acne},
        },
    }


def test_cells_and_mistakes_come_worst_first(mixed):
    assert [r.score for _, r in mixed.cell(0, Outcome.RESEMBLES_NORMAL)] == [-1, -2, -3]
    assert [r.score for _, r in mixed.cell(1, Outcome.RESEMBLES_ROSACEA)] == [1, 5]
    assert [r.score for _, r in mixed.mistakes()] == [-7, -6, 4, None]


def test_groups_share_out_the_cases_and_keep_the_rest(mixed):
    groups = mixed.by("site")
    assert {name: [c.name[0] for c in g.cases[:2]] for name, g in groups.items()} == {
        "(none)": ["0", "2"],
        "a": ["1", "3"],
    }
    assert sum(group.matrix for group in groups.values()).tolist() == mixed.matrix.tolist()
    assert {(group.synthetic, group.left_out) for group in groups.values()} == {(True, 0)}


def test_a_score_at_the_threshold_is_not_flagged():
    assert Result.of_score(1).at(1).outcome == Outcome.RESEMBLES_NORMAL


def test_predictive_values_follow_bayes(mixed):
    assert {name: e.value for name, e in mixed.predictive_values(0.2).items()} == pytest.approx(
        {
            "negative_predictive_value": 0.6 / (0.6 + 0.08),
            "positive_predictive_value": 0.08 / (0.08 + 0.2),
        }
    )
    assert set(evaluation([1], [Result.of_score(1)]).predictive_values(0.2).values()) == {None}
    uneven = evaluation([0, 0, 1], [Result.of_score(1)] * 3)
    assert uneven.predictive_values(0.2)["positive_predictive_value"].value == pytest.approx(0.2)
    nobody_flagged = evaluation([0, 1], [Result.of_score(-1)] * 2)
    assert [e and e.value for e in nobody_flagged.predictive_values(0.2).values()] == [0.8, None]


def test_a_row_for_each_photo(mixed):
    rows = mixed.rows()
    assert rows[9] == {
        **{"file": "9.jpg", "label": "acne", "outcome": "resembles_rosacea", "score": 9},
        **{"similarity_normal": 0, "similarity_rosacea": 9, "similarity_acne": 0.5},
        **{"reason": None, "split": "val"},
    }
    assert (rows[8]["reason"], rows[8]["similarity_normal"]) == ("blurred", None)


def test_a_predictive_values_interval_pairs_the_opposite_ends(mixed):
    recall, alarms = mixed.metrics["recall"], mixed.metrics["false_alarm_rate"]
    assert mixed.to_dict(0.5)["intervals"]["positive_predictive_value"] == pytest.approx(
        [recall.low / (recall.low + alarms.high), recall.high / (recall.high + alarms.low)]
    )


def test_more_photos_of_the_same_people_narrow_no_interval(mixed):
    repeated = replace(mixed, cases=list(mixed.cases) * 5, results=list(mixed.results) * 5)
    for name, estimate in mixed.metrics.items():
        assert repeated.metrics[name] == pytest.approx(estimate)
    assert mcnemar(repeated, at(repeated, 99)) == mcnemar(mixed, at(mixed, 99))


def test_intervals_cover_the_truth_where_people_repeat():
    random, covered = np.random.default_rng(0), []
    for _ in range(400):
        people = np.repeat(np.arange(15), random.integers(1, 9, 15))
        found = metrics.share((random.random(15) < 0.7)[people], people)
        covered.append(found.low < 0.7 < found.high)
    assert np.mean(covered) > 0.93


def test_a_column_of_numbers_is_reported_in_bands(mixed):
    ages = ["8", "19", "20", "25.5", "31", "44", "58", "63", "71", "unknown", "70"]
    cases = [
        replace(case, groups={"age": age}) for case, age in zip(mixed.cases, ages, strict=True)
    ]
    found = {name: len(each.cases) for name, each in replace(mixed, cases=cases).by("age").items()}
    assert list(found.items())[:3] == [
        ("0 to under 10", 1),
        ("10 to under 20", 1),
        ("20 to under 30", 2),
    ]
    assert list(found.items())[-2:] == [("70 to under 80", 2), ("(none)", 1)]


def test_a_person_gets_the_models_rule_on_their_mean_score():
    def photo(score, reason=Reason.NONE):
        outcome = Outcome.UNCLEAR if reason else Outcome.RESEMBLES_NORMAL
        return Result(outcome, reason, score, {"normal": -score / 2, "rosacea": score / 2})

    red, blurred = Reason.EVEN_REDNESS, Result.unusable(Reason.BLURRED)
    people = {
        "flagged": [photo(0.9), photo(-0.2), photo(-0.1), blurred],
        "unclear": [photo(0.3), photo(-0.2)],
        "held": [photo(-0.3, red), photo(-0.3)],
        "cleared": [photo(-0.3, red), photo(-0.3), photo(-0.6)],
        "unusable": [blurred, blurred],
    }
    cases = [Case("", b"", "", 1, "test", name) for name, each in people.items() for _ in each]
    cards = dict.fromkeys(people, Card("screening", band=[-0.1, 0.1]))
    found = Evaluation(cases, sum(people.values(), []), cards=cards).by_person()  # noqa: RUF017
    assert [r.outcome for r in found.results] == [2, 1, 1, 0, 3]
    assert [r.score for r in found.results] == pytest.approx([0.2, 0.05, -0.3, -0.4, None])
    assert (found.results[2].reason, found.metrics["recall"]) == (red, metrics.proportion(1, 5))
