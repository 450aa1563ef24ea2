"""What a researcher does on the page."""

from playwright.sync_api import expect

from tests.browsing import scrolls_sideways
from tests.serving import DESKTOP


def arrive(server, visit, viewport=DESKTOP, **options):
    page = visit(f"{server.url}/researcher", viewport, **options)
    expect(current_run(page)).to_have_value("1: screening")
    return page


def current_run(page):
    return page.get_by_role("combobox", name="Run", exact=True)


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stException")).to_have_count(0)
    assert not scrolls_sideways(page)


def go(page, name):
    page.locator(".st-key-menu").get_by_role("link", name=name).click()
    expect(page).to_have_title(f"{name} · Rosacea")
    settle(page)


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("option", name=option).click()


def press(page, name, exact=False):
    page.get_by_role("button", name=name, exact=exact).first.click()


def open_case(page):
    page.locator(".tile").first.click()
    expect(page.locator(".case")).to_be_visible()
    return page.locator(".case")


def answer(page, question, text):
    expect(page.get_by_text(question)).to_be_visible()
    page.get_by_test_id("stForm").get_by_text(text, exact=True).click()
    press(page, "Use these answers")


def upload(page, label, content, name):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label(label).set_input_files(file)


def upload_zip(page, content):
    go(page, "Data")
    upload(page, "Choose a ZIP file", content, "mine.zip")


def downloaded(page, button, name):
    with page.expect_download() as download:
        press(page, button)
    assert download.value.suggested_filename == name
    return download.value.path()
