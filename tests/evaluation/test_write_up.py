"""The methods paragraph and the flow of photos, against runs of every shape."""

from dataclasses import replace

import pytest

import rosacea
from rosacea.datasets.folds import split
from rosacea.datasets.synthetic.demo import demo
from rosacea.evaluation import report
from rosacea.evaluation.study import Study, run
from rosacea.evaluation.targets import Target
from rosacea.methods.catalogue import method
from rosacea.modelfile import stored
from tests.makers import dataset, edited, edits, noise

PCA = method("pca", size=4)
OWN = dataset(
    [noise(n, 4) for n in range(100)], [0, 1] * 50, ["train"] * 60 + ["val"] * 20 + ["test"] * 20
)
NO_VAL = OWN.holding_out(OWN.split("test"))
MADE = replace(OWN, cases=tuple(split(OWN.cases)), own_splits=False)
PAIRED = replace(
    OWN, cases=tuple(replace(c, person=f"p{n // 4}-{c.label}") for n, c in enumerate(OWN.cases))
)
ACNE = edited(replace(OWN, classes=(*OWN.classes, "acne")), {"0000": 2, "0098": 2, "0099": 2})
ELSEWHERE = dataset([noise(n, 4) for n in range(200, 220)], [0, 1] * 10, ["train"] * 20)
FINISHED = rosacea.train(replace(ELSEWHERE, name="elsewhere"), PCA)
AIM = Target("sensitivity", 0.6)
AT_RANDOM = "at random (seed 0), by person and by class"
NOT_PROBABILITY = " The score is not a probability, so calibration was not assessed."
USUAL = {
    "data": "The data set was “made up”, with these photos: 50 normal (50 people), 50 "
    "rosacea (50 people).",
    "people": "It named the person in 0 of the 100. Copies of one picture were found by image "
    "registration, and count as one person. Any other photo counts as a person of its own.",
    "labels": "The labels were those that came with it.",
    "splits": "The splits were its own: 60 training, 20 validation, 20 test photos.",
    "model": "The model was “Class-independent PCA” (settings: size=4, components=10). "
    "Its predictors were the photo's pixels.",
    "fit": "It was fitted to 30 normal, 30 rosacea usable training photos, with no "
    "resampling of classes.",
    "rule": f"A score above 0 was called rosacea.{NOT_PROBABILITY}",
    "scored": "It was evaluated on the test set: 10 normal (10 people), 10 rosacea (10 people).",
    "missing": "Nothing was imputed: 0 unusable and 0 unclear count as misses in sensitivity and "
    "specificity, and the AUC uses the usable ones.",
    "intervals": "Intervals are 95%: Wilson's score interval for proportions, and Newcombe's for "
    "the AUC, each with Kish's effective sample size, which takes one person's photos to "
    "fare alike.",
    "figures": "Sensitivity {m[recall]}, specificity {m[specificity]}, AUC {m[auc]}.",
    "software": f"The software was Rosacea {rosacea.__version__}.",
}
NOT_FITTED = {
    "fit": "It had been fitted to 10 normal and 10 rosacea photos of elsewhere, and was "
    "not fitted again.",
    "scored": "It was evaluated on the whole set: 50 normal (50 people), 50 rosacea (50 people).",
}
CHOSEN = "A score above {t:+.4g} was called rosacea, a threshold chosen for 60% sensitivity on "
CHOSEN += f"the validation photos.{NOT_PROBABILITY}"
SHAPES = {
    "own splits": (Study(PCA, OWN), {}, [100, 100, 20, 20, 20]),
    "made splits": (
        Study(PCA, MADE),
        {
            "splits": f"The splits were made {AT_RANDOM}: 68 training, 16 validation, 16 "
            "test photos.",
            "fit": USUAL["fit"].replace("30", "34"),
            "scored": USUAL["scored"].replace("10", "8"),
        },
        [100, 100, 16, 16, 16],
    ),
    "a lent val split": (
        Study(PCA, NO_VAL, target=AIM),
        {
            "splits": "The splits were its own, but for a fifth of the training people, who were "
            "drawn for validation: 64 training, 16 validation, 20 test photos.",
            "fit": USUAL["fit"].replace("30", "32"),
            "rule": CHOSEN,
        },
        [100, 100, 20, 20, 20],
    ),
    "folds": (
        Study(PCA, OWN, folds=4),
        {
            "splits": "80 photos were dealt into 4 folds, by person and by class. "
            "The 20 test photos, its own, were not used.",
            "intervals": USUAL["intervals"]
            + " It was halved, since the folds share their training photos.",
            "fit": "It was fitted to the other folds, for each fold, with no resampling "
            "of classes.",
            "scored": "It was evaluated on the held-out folds: 40 normal (40 people), 40 "
            "rosacea (40 people).",
        },
        [100, 100, 80, 80, 80],
    ),
    "a finished model": (
        Study(FINISHED, MADE),
        NOT_FITTED | {"splits": "It was not split."},
        [100] * 5,
    ),
    "a finished model on all splits": (
        Study(FINISHED, OWN, "all", target=Target("threshold", 2)),
        NOT_FITTED
        | {
            "splits": "Its own splits were scored together.",
            "rule": "A score above +2 was called rosacea, a threshold set by "
            f"hand.{NOT_PROBABILITY}",
        },
        [100] * 5,
    ),
    "a finished model with a target": (
        Study(FINISHED, MADE, target=AIM),
        NOT_FITTED
        | {
            "splits": "16 validation photos, drawn at random, by person and by class, were set "
            "aside to choose the threshold.",
            "rule": CHOSEN,
            "scored": NOT_FITTED["scored"].replace("50", "42")
            + " Photos not scored: 16 that chose the threshold.",
        },
        [100, 100, 100, 84, 84],
    ),
    "edits": (
        Study(PCA, OWN, edits=edits(OWN, {"0000": 1, "0099": None, "0097": None})),
        {
            "data": USUAL["data"].replace("50", "49"),
            "people": USUAL["people"].replace("100", "98"),
            "labels": "After a look at the results, the researcher relabelled 1 and excluded 2.",
            "splits": USUAL["splits"].replace("20 test", "18 test"),
            "fit": USUAL["fit"].replace("30 normal, 30", "29 normal, 31"),
            "scored": "It was evaluated on the test set: 10 normal (10 people), 8 rosacea "
            "(8 people).",
        },
        [100, 98, 18, 18, 18],
    ),
    "by person": (
        Study(PCA, PAIRED, unit="person"),
        {
            "data": USUAL["data"].replace("50 people", "25 people"),
            "people": "It named the person in 100 of the 100. Copies of one picture were found by "
            "image registration, and count as one person.",
            "scored": USUAL["scored"].replace("10 people", "5 people"),
            "unit": "Each person got one result, from the mean score of their usable "
            "photos: 10 in all.",
        },
        [100, 100, 20, 20, 10, 10],
    ),
    "a further class": (
        Study(PCA, ACNE),
        {
            "data": "The data set was “made up”, with these photos: 48 normal (48 people), "
            "49 rosacea (49 people), 3 acne (3 people).",
            "fit": USUAL["fit"].replace("30 normal", "29 normal")
            + " It left out 1, as unusable or of a class that it does not learn.",
            "scored": "It was evaluated on the test set: 9 normal (9 people), 9 rosacea "
            "(9 people), 2 acne (2 people).",
            "controls": "Those figures leave out the 2 of further classes. With them among the "
            "controls, sensitivity was {a[recall]}, specificity {a[specificity]}, AUC {a[auc]}.",
        },
        [100, 100, 20, 20, 18, 18],
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_sentence_and_count_is_what_happened(shape):
    study, changed, counts = SHAPES[shape]
    done = run(study, rosacea.Workspace())
    found = done.evaluation
    values = {
        "m": found.metrics,
        "a": (found.against_all or found).metrics,
        "t": done.model.card.threshold,
    }
    assert report.methods(done) == {
        k: text.format(**values) for k, text in (USUAL | changed).items()
    }
    assert [count for count, _ in report.flow(done).values()] == counts


def test_a_screening_model_that_is_added_to(measured):
    done = run(Study(method("screening", stored.shipped()), demo(), by=("skin tone",)), measured)
    said, card, counts = report.methods(done), stored.shipped().card, done.evaluation.counts
    assert said["fit"] == (
        f"It had been fitted to {card.photos_text} photos of {card.data}. It was updated with "
        "66 normal, 66 rosacea, 0 lookalike usable training photos, with no resampling of classes."
    )
    assert said["rule"].startswith(
        "Scores from {:+.3f} to {:+.3f} were called unclear".format(*card.band)
    )
    assert f"{counts['unusable']} unusable and {counts['unclear']} unclear" in said["missing"]
    assert said["groups"] == (
        "Results were broken down by skin tone, with any groups of fewer than 5 people pooled."
    )
    assert said["people"] == "It named the person in 192 of the 192."
