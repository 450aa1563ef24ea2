"""The words and the table of advice. tests/scripts/advice.test.js applies that table."""

import re

import pytest

from rosacea import Outcome, Reason
from rosacea.selfcheck import advice, diary, languages, questions, wording


def test_the_rules_stand_in_the_order_of_their_deadlines():
    order = [
        advice.TODAY,
        advice.THIS_WEEK,
        advice.SOON,
        advice.ASK,
        advice.IF_IT_LASTS,
        advice.IF_WORRIED,
    ]
    deadlines = {rule.name: rule.deadline for rule in advice.RULES}
    assert [*deadlines.values()] == sorted(deadlines.values(), key=order.index)
    assert [deadlines[name] for name in questions.URGENT] == [advice.TODAY] * 3 + [advice.THIS_WEEK]


def test_every_answer_that_calls_for_advice_has_a_rule():
    choices = {
        f"{name}:{value}" for name, each in questions.HISTORY.items() for value in each.options
    }
    photos = {"rash", *(f"outcome:{each}" for each in Outcome)}
    facts = {*questions.URGENT, *questions.SIGNS, *questions.TRIED, *choices, *photos}
    facts |= {"bad_weeks", "past_eye_pain"}
    used = {fact for rule in advice.RULES for each in rule.any_of for fact in each.split()}
    assert facts ^ used == {
        "since:unsure",
        "often:unsure",
        "bothers:not",
        "bothers:unsure",
        "tried_skin_care",
        "outcome:unusable",
    }


def test_every_reason_has_its_own_words():
    assert set(wording.REASONS) == set(Reason) - {Reason.NONE}
    assert len({what for what, _ in wording.REASONS.values()}) == len(wording.REASONS)


def sentences(value):
    if isinstance(value, str):
        yield from filter(str.strip, re.split(r"[.?!]\s|\n", re.sub(r"\(http.*?\)", "", value)))
    elif isinstance(value, (dict, tuple, list)):
        for each in value.values() if isinstance(value, dict) else value:
            yield from sentences(each)


@pytest.mark.parametrize(
    "text",
    [
        [value for name, value in vars(wording).items() if name.isupper() and "SHEET" not in name],
        [[rule.deadline, rule.text] for rule in advice.RULES]
        + [each[:2] for each in (questions.URGENT | questions.SIGNS | questions.TRIED).values()],
        languages.language("en").article("about_rosacea").split("## Sources")[0],
        languages.language("en").article("how_it_works"),
        [value for name, value in vars(diary).items() if name.isupper()],
    ],
    ids=["wording", "advice", "about", "how", "diary"],
)
def test_public_text_reads_at_eighth_grade_or_easier(text):
    """Flesch-Kincaid, with each run of vowels counted as a syllable."""
    found = [
        words for each in sentences(text) if len(words := re.findall(r"[a-z']+", each.lower())) > 3
    ]
    words = [word for each in found for word in each]
    syllables = sum(max(len(re.findall("[aeiouy]+", word.removesuffix("e"))), 1) for word in words)
    assert 0.39 * len(words) / len(found) + 11.8 * syllables / len(words) - 15.59 <= 8
