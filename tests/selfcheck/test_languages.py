import re
from functools import cache

import pytest
from babel.messages.pofile import read_po
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from rosacea.modelfile import stored
from rosacea.selfcheck import advice, languages, markup, page, wording
from rosacea.selfcheck.branding import Branding
from tests.browsing import in_a_file_too, scrolls_sideways
from tests.selfcheck.using import RED, check, deadline, show, tick
from tools.build import catalogues

TRANSLATIONS = languages.codes()[1:]


def catalogue(code):
    with languages.file_of(code).open("rb") as stream:
        return {each.id: each for each in read_po(stream, abort_invalid=True) if each.id}


def fixed_parts(text):
    """Gaps, links, Markdown marks and numbers, which a translation must keep."""
    return sorted(re.findall(r"\{\w*\}?|\$\w*|\(http.*?\)|\*+|\d+", text))


def test_spanish_and_german_are_there():
    assert {"es", "de"} <= set(TRANSLATIONS)
    assert stored.shipped().card.evidence_source in wording.EVIDENCE_SOURCES


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_no_entry_is_missing_or_stale(code):
    """`make words` brings a catalogue up to date."""
    entries = catalogue(code)
    assert set(entries) == set(languages.messages())
    assert [text for text, each in entries.items() if each.fuzzy or not each.string] == []
    for text, each in entries.items():
        for form in each.string if each.pluralizable else [each.string]:
            assert form
            assert fixed_parts(form) == fixed_parts(text[1] if each.pluralizable else text), text


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_no_english_is_left_in_the_page(code):
    whole = BeautifulSoup(page.render(stored.shipped(), Branding(), "hosted", {}), "html.parser")

    def texts(language):
        body = str(whole.select_one(f"[data-language={language}]"))
        found = re.findall(r'>([^<>]+)<|(?:alt|aria-label)="([^"]+)"', body)
        return {
            text
            for pair in found
            if re.search("[a-z]{3}", text := "".join(pair).strip().rstrip("."))
        }

    kept = {each.string for text, each in catalogue(code).items() if each.string == text}
    names = {languages.language(each).words.LANGUAGE for each in languages.codes()}
    left = texts("en") & texts(code) - kept - names
    assert {
        text
        for text in left
        if not re.match("National Rosacea|Changing Faces|Willis|Interpretable", text)
    } == set()


@pytest.mark.parametrize(("locale", "title"), [("de-AT", "Könnte es"), ("fr-FR", "Could it")])
def test_the_browser_chooses(locale, title, url, visit):
    expect(visit(url, locale=locale)).to_have_title(re.compile(title))


@in_a_file_too
def test_switching_midway_keeps_the_work_and_is_remembered(url, visit, red):
    shown = visit(url, {"width": 320, "height": 720}, locale="es-MX")
    expect(shown.locator("footer")).to_contain_text(languages.language("es").words.TRANSLATED)
    check(shown, red, RED)
    tick(shown, "eye_pain")
    show(shown, "result")
    shown.get_by_label("Idioma").select_option("Deutsch")
    for _ in range(2):
        expect(deadline(shown)).to_have_text(languages.language("de").translate(advice.TODAY))
        expect(shown.locator("html")).to_have_attribute("lang", "de")
        assert not scrolls_sideways(shown)
        shown.reload()


@pytest.mark.parametrize(
    ("locale", "query", "date", "number", "count"),
    [
        ("en-US", "", "February 3, 2026", r"\+0\.\d{3}", "1,"),
        ("en-GB", "", "3 February 2026", r"\+0\.\d{3}", "1,"),
        ("de-DE", "", "3. Februar 2026", r"\+0,\d{3}", "1."),
        ("en-MX", "?lang=ES", "3 de febrero de 2026", r"\+0\.\d{3}", "1,"),
    ],
)
def test_numbers_and_dates_follow_the_visitor(
    locale, query, date, number, count, hosted, visit, red
):
    shown = visit(f"{hosted.url}/{query}", locale=locale)
    shown.clock.set_fixed_time("2026-02-03T12:00:00Z")
    check(shown, red, RED)
    expect(shown.locator("[data-slot=similarity-1]")).to_have_text(re.compile(number))
    show(shown, "summary")
    expect(shown.locator("[data-slot=today]")).to_have_text(date)
    expect(shown.locator("#summary [data-count]").nth(3)).to_contain_text(count)


def test_a_new_catalogue_for_a_country_works(hosted, visit, red, tmp_path, monkeypatch):
    monkeypatch.setattr(languages, "CATALOGUES", tmp_path)
    monkeypatch.setattr(languages, "language", cache(languages.language.__wrapped__))
    monkeypatch.setattr(markup, "environment", cache(markup.environment.__wrapped__))
    catalogues.update("pt_BR")
    content = page.render(stored.shipped(), Branding(), "hosted", {})
    shown = visit("about:blank", locale="pt-BR")
    shown.route(
        f"{hosted.url}/", lambda route: route.fulfill(body=content, content_type="text/html")
    )
    shown.goto(hosted.url)
    tick(shown, "eye_pain")
    check(shown, red, RED)
    expect(deadline(shown)).to_have_text(advice.TODAY)
    expect(shown.locator("html")).to_have_attribute("lang", "pt-BR")
