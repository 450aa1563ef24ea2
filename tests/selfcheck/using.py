"""A visitor's steps on the public page."""

import subprocess

import numpy as np
from playwright.sync_api import expect

from rosacea.photos import encoding
from rosacea.selfcheck import questions, wording
from tests.makers import saved
from tests.serving import give

RED, CLEAR = "resembles_rosacea", "resembles_normal"


def outcome(page):
    return page.locator("[data-outcome]")


def expect_outcome(page, name):
    expect(outcome(page)).to_have_attribute("data-outcome", name)


def check(page, pixels, expected):
    give(page, saved(pixels))
    expect_outcome(page, expected)


def is_kept_offline(page):
    """Wait until a service worker holds the whole site."""
    page.wait_for_function(
        """() => {
        navigator.serviceWorker.getRegistration("./").then((one) => { window.kept = one?.active });
        return window.kept?.scriptURL.endsWith(".js") && kept.state === "activated";
    }""",
        polling=100,
    )


def show(page, view):
    page.evaluate("view => { location.hash = view }", view)
    expect(page.locator(f"[data-view~={view}]")).to_be_visible()


def box(page, name):
    return page.locator(f"#self-check [name={name}]")


def tick(page, *names):
    screens = {"urgent": questions.URGENT, "signs": questions.SIGNS, "tried": questions.TRIED}
    for name in names:
        show(page, next(screen for screen, asked in screens.items() if name in asked))
        box(page, name).check()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def deadline(page):
    return page.locator(".deadline:visible")


def rules(page):
    """The advice on the last screen."""
    show(page, "next")
    return page.locator("[data-rule]").evaluate_all("all => all.map(e => e.dataset.rule)")


def summary(page):
    show(page, "summary")
    return downloaded(page, wording.SAVE)


def numbers(page, selector):
    return [float(text) for text in page.locator(selector).all_text_contents()]


def similarities(page):
    return numbers(page, ".numbers .similarities b")


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_text("utf-8-sig")


def printed(page):
    """The text of each page that the browser would print."""
    pdf = page.pdf(format="Letter", margin=dict.fromkeys(("top", "bottom", "left", "right"), "1cm"))
    text = subprocess.check_output(["pdftotext", "-", "-"], input=pdf).decode()
    return [" ".join(each.split()) for each in text.split("\f")[:-1]]


# A camera that shows a picture, and answers only when the test lets it.
FAKE = """
window.streams = [];
window.waiting = [];
(navigator.mediaDevices ?? {}).getUserMedia = () =>
    new Promise((give, refuse) => waiting.push({give, refuse}));
window.allow = async (address) => {
    const image = Object.assign(new Image(), {src: address});
    await image.decode();
    const {width, height} = image;
    const canvas = Object.assign(document.createElement("canvas"), {width, height});
    setInterval(() => canvas.getContext("2d").drawImage(image, 0, 0), 50);
    for (const {give} of waiting.splice(0)) give(streams[streams.push(canvas.captureStream()) - 1]);
};
window.live = () => streams.filter((stream) => stream.active).length;
"""


def portrait(face):
    """As an upright phone's camera sees it."""
    return np.pad(face, ((130, 210), (0, 0), (0, 0)), "edge")


def allow(page, pixels):
    page.evaluate("address => allow(address)", encoding.data_uri(pixels))
