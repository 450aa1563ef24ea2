import pytest

from rosacea.evaluation import groups


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("site", [str(n) for n in range(101, 113)], [str(n) for n in range(101, 113)]),
        ("Standort", [str(n) for n in range(101, 113)], [str(n) for n in range(101, 113)]),
        ("site_id", [str(n) for n in range(30)], [str(n) for n in range(30)]),
        (
            "seen",
            ["20240101", "2024-01-01", "20240315.0"],
            ["2024-01-01", "2024-01-01", "2024-03-15"],
        ),
        ("seen", [f"202401{day:02}" for day in range(1, 29)], ["2024-01"] * 28),
        ("sex", ["female", "Female", "female", "n/a", ""], ["Female"] * 3 + ["(none)"] * 2),
        ("grade", ["1", "1.0", "01", "none"], ["1", "1", "1", "none"]),
        (
            "weight",
            [f"{n},5" for n in range(60, 70)],
            [f"{n // 2 * 2} to under {n // 2 * 2 + 2}" for n in range(60, 70)],
        ),
    ],
)
def test_cells_as_people_write_them(heading, cells, expected):
    assert groups.of(heading, cells) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("aaaaabbbbbb", {"a": 5, "b": 6}),
        ("aaaaabbbbbbc", {"a, with smaller groups": 6, "b": 6}),
        ("aaaaabbbcd", {"a": 5, "(small groups)": 5}),
        ("abc", {"(small groups)": 3}),
    ],
)
def test_no_shared_group_is_small_or_can_be_worked_out(cells, expected):
    shown = groups.hiding(list(cells), range(len(cells)))
    assert {name: shown.count(name) for name in shown} == expected


def test_a_group_is_as_large_as_its_people_and_not_its_photos():
    assert set(groups.hiding(["a"] * 9, ["ann", "bo", "cy"] * 3)) == {"(small groups)"}


def test_a_person_who_is_in_no_figure_hides_nobody():
    shown = groups.hiding(list("aaaaabbbbb"), [*"vwxy", "", *"12345"])
    assert set(shown) == {"b, with smaller groups"}
