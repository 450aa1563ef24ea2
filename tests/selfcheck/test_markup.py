import json
import re
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from rosacea import Outcome
from rosacea.modelfile import stored
from rosacea.selfcheck import markup, page, settings
from rosacea.selfcheck.branding import Branding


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
    macros = markup.environment().get_template("numbers.html").module
    drawn = BeautifulSoup(macros.meaning(card, outcome), "html.parser")
    assert [" ".join(row.text.split()) for row in drawn.select(".share")] == [
        f"Of 100 photos of rosacea, {shown[0]} this result. ({counts[0]} of 50 tested)",
        f"Of 100 photos of ordinary skin, {shown[1]} this result. ({counts[1]} of 1000 tested)",
    ]
    assert drawn.select_one(".hundred")["style"] == f"--share: {2 * counts[0]}%"


def test_a_data_sets_name_stays_text_in_the_model_card():
    name = "**a** _b_ <i>c</i> [d](e) ![f](g) `h` &amp; ~~i~~"
    card = replace(stored.shipped().card, data=name, evidence={})
    drawn = BeautifulSoup(markup.from_markdown(card.to_markdown(), links=False), "html.parser")
    assert {tag.name for tag in drawn.find_all()} == {"h1", "p"}
    assert name in drawn.text


def test_every_fact_that_the_markup_waits_for_is_one_that_the_script_can_give():
    """A fact is a name, or `kind:name`. Each part is in a script, the settings or a view's name."""
    body = page.body(stored.shipped(), Branding(), "en", "device", site=False)
    scripts = "".join(file.read_text("utf-8") for file in page.SCRIPTS.glob("*.js"))
    own = re.findall(r'(?:data-view|data-step|name|value)="([^"]*)"', body)
    given = " ".join([re.sub(r"(?m)^ *//.*", "", scripts), json.dumps(settings.fixed()), *own])
    awaited = re.findall(r'data-(?:when|pressed|enabled|current)="([^"]*)"', body)
    assert len(awaited) > 200
    assert {*re.findall(r"\w+", " ".join(awaited))} - {*re.findall(r"\w+", given)} == set()
