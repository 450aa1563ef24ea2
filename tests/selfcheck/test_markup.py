from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from rosacea import Outcome
from rosacea.modelfile import stored
from rosacea.selfcheck import markup


@pytest.mark.parametrize(
    ("outcome", "shown", "counts"),
    [
        (Outcome.RESEMBLES_NORMAL, ["4 get", "90 get"], [2, 900]),
        (Outcome.UNCLEAR, ["12 get", "8 get"], [6, 76]),
        (Outcome.RESEMBLES_ROSACEA, ["84 get", "fewer than 1 gets"], [42, 4]),
    ],
)
def test_of_100_photos_counts_the_outcome_that_was_given(outcome, shown, counts):
    card = replace(
        stored.shipped().card, evidence={"rosacea": [2, 6, 42, 0], "ordinary": [900, 76, 4, 20]}
    )
    page = BeautifulSoup(markup.parts("numbers.html").meaning(card, outcome), "html.parser")
    assert [" ".join(row.text.split()) for row in page.select(".share")] == [
        f"Of 100 photos of rosacea, {shown[0]} this result. ({counts[0]} of 50 tested)",
        f"Of 100 photos of ordinary skin, {shown[1]} this result. ({counts[1]} of 1000 tested)",
    ]
    assert page.select_one(".hundred")["style"] == f"--share: {2 * counts[0]}%"


def test_a_data_sets_name_stays_text_in_the_model_card():
    name = "**a** _b_ <i>c</i> [d](e) ![f](g) `h` &amp; ~~i~~"
    card = replace(stored.shipped().card, data=name, evidence={})
    page = BeautifulSoup(markup.from_markdown(card.to_markdown(), links=False), "html.parser")
    assert {tag.name for tag in page.find_all()} == {"h1", "p"}
    assert name in page.text
