import pytest

from rosacea.app.hosting.memory import MB, Budget, Busy


def test_work_that_does_not_fit_is_turned_away_until_there_is_room():
    budget = Budget(0, least=3000 * MB)
    with budget.reserved(2000 * MB), pytest.raises(Busy), budget.reserved(2000 * MB, patience=0):
        pass
    assert budget.take(2000 * MB)


def test_spare_bytes_stay_free_for_other_work():
    budget = Budget(0, least=3000 * MB)
    assert not budget.take(2000 * MB, spare=1500 * MB)
    assert budget.take(1000 * MB, spare=1500 * MB)
    assert budget.take(1500 * MB)
