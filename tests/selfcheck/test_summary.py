import re

from bs4 import BeautifulSoup
from playwright.sync_api import expect

from rosacea.photos import encoding
from rosacea.selfcheck import advice, questions, wording
from tests.selfcheck.using import CLEAR, RED, check, follow, press, printed, show, summary, tick
from tests.serving import give


def rows(page):
    sheet = BeautifulSoup(summary(page), "html.parser")
    texts = [" ".join(each.get_text(" ").split()) for each in sheet.select("dt, dd")]
    return dict(zip(texts[::2], texts[1::2], strict=True))


def test_it_holds_every_answer_in_a_doctors_words(url, visit, red):
    page = visit(url)
    assert set(rows(page).values()) == {"Not answered", "None supplied.", advice.IF_WORRIED}
    check(page, red, RED)
    follow(page, wording.TO_QUESTIONS)
    follow(page, questions.NONE)
    tick(page, "vessels", "flushing", "tried_steroid")
    page.get_by_label(questions.TRIED_OTHER).fill("<img src=x>")
    show(page, "history")
    page.get_by_label("Most weeks").check()
    page.get_by_label("More than a year").check()
    found = rows(page)
    assert re.match(
        r"Flushing Telangiectasia If confirmed, .* Not reported: Persistent", found.pop("Signs")
    )
    assert re.match(
        r"Pattern resembles rosacea\..* \d+ of \d+ photos of rosacea;", found.pop("Photo")
    )
    assert found == {
        "Red flags": "None reported",
        "Duration": "More than a year",
        "Frequency": "Most weeks",
        "Bothered by it": "Not answered",
        "Tried": "Topical steroid on the face <img src=x>",
        "Advice given": advice.SOON,
    }


def test_it_holds_the_unwarped_photo_only_while_ticked(url, visit, red):
    page = visit(url)
    check(page, red[:, 20:-20], RED)
    show(page, "summary")
    page.get_by_label(wording.WITH_PHOTO).check()
    (photo,) = BeautifulSoup(summary(page), "html.parser").select("img")
    assert abs(encoding.from_base64(photo["src"].split(",")[1]) - 1.0 * red[:, 20:-20]).mean() < 3
    page.get_by_label(wording.WITH_PHOTO).uncheck()
    assert "data:image" not in summary(page)


def test_a_photo_that_is_still_on_its_way_is_not_assessed(hosted, visit, red):
    page = visit(hosted.url)
    page.route("**/api/check*", lambda route: None)
    give(page, encoding.encode(red))
    assert rows(page)["Photo"] == wording.SHEET["unchecked"]


def test_it_prints_on_one_page_and_never_an_old_verdict(url, visit, red, clear, pdftotext):
    page = visit(url)
    check(page, red, RED)
    tick(page, *questions.URGENT, *questions.SIGNS, *questions.TRIED)
    page.get_by_label(questions.TRIED_OTHER).fill("green tea and " * 14)
    show(page, "summary")
    page.get_by_label(wording.WITH_PHOTO).check()
    (sheet,) = printed(page)
    assert "resembles rosacea" in sheet
    assert wording.WITH_PHOTO not in sheet
    check(page, clear, CLEAR)
    show(page, "summary")
    (sheet,) = printed(page)
    assert "No rosacea pattern" in sheet
    assert "resembles rosacea" not in sheet
    expect(page.get_by_label(wording.WITH_PHOTO)).not_to_be_checked()


def test_it_is_shared_where_the_phone_can(url, visit):
    page = visit(f"{url}#summary")
    expect(page.locator(".sheet:visible")).to_have_count(1)
    expect(page.get_by_role("button", name=wording.SHARE_FILE)).to_have_count(0)
    phone = """navigator.canShare = () => true;
        navigator.share = async ({files}) => { window.shared = files[0].text() }"""
    page = visit(url, script=phone)
    tick(page, "bumps")
    show(page, "summary")
    press(page, wording.SHARE_FILE)
    assert '<li data-sign="bumps">Papules or pustules' in page.evaluate("shared")
