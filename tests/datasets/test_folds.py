import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rosacea.datasets.dataset import Case
from rosacea.datasets.folds import folds


@given(st.lists(st.integers(0, 12), max_size=60), st.integers(2, 6))
def test_folds_hold_each_case_once_and_leave_both_classes_to_train_on(people, count):
    people = [0, 1, 2, 3, *people]
    cases = [
        Case(str(n), b"", str(n), person % 2, "train", str(person))
        for n, person in enumerate(people)
    ]
    masks, people = np.array(folds(cases, count)), np.array(people)
    assert (masks.sum(axis=0) == 1).all()
    for held in masks:
        assert not set(people[held]) & set(people[~held])
        assert set(people[~held] % 2) == {0, 1}
