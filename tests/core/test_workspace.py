from types import SimpleNamespace

from rosacea import Workspace
from rosacea.core.workspace import AHEAD


def test_results_come_in_order_with_their_progress():
    steps = []
    assert list(Workspace(lambda *step: steps.append(step)).map("s", str, range(99))) == [
        str(n) for n in range(99)
    ]
    assert steps == [("s", done, 99) for done in range(100)]


def test_work_stays_a_few_items_ahead_of_its_reader():
    started = []
    for done, _ in enumerate(Workspace(workers=2).map("", started.append, range(500)), 1):
        assert len(started) <= done + 2 * AHEAD


def test_the_same_content_is_worked_on_once_for_each_key():
    workspace, worked = Workspace(), []
    cases = [SimpleNamespace(digest=letter) for letter in "aba"]

    def work(case):
        worked.append(case.digest)
        return case.digest.upper()

    for key in (1, 1, 2):
        assert workspace.map_cached("", work, cases, key) == ["A", "B", "A"]
    assert sorted(worked) == ["a", "a", "b", "b"]
