"""A site's articles as pages of their own, for search engines, shared links and readers with no
JavaScript. They have no inline style or picture, so that a host's security policy spoils none."""

import base64
import io

from PIL import Image, ImageDraw, ImageOps

from rosacea.core.paths import ILLUSTRATIONS
from rosacea.modelfile.model import Model
from rosacea.selfcheck import languages, markup
from rosacea.selfcheck.branding import Branding

ARTICLES = ("about_rosacea", "how_it_works")
PREVIEW, STYLE = "rosacea-preview.jpg", "rosacea-articles.css"


def file_of(article: str, code: str) -> str:
    return f"rosacea-{article.split('_')[0]}-{code}.html"


def opening(article: str, code: str) -> tuple[str, str]:
    """Its title and its first paragraph."""
    title, paragraph, *_ = languages.language(code).article(article).split("\n\n")
    return title.removeprefix("# "), paragraph


def pages(model: Model, host: Branding, signs: str) -> dict[str, bytes]:
    """Each article in each language, with their files. `signs` is the illustrations' address."""
    card, made = model.full_card(), dict[str, bytes]()

    def as_file(name: str, address: str) -> str:
        kind, _, content = address.removeprefix("data:image/").partition(";base64,")
        made[file := f"rosacea-{name}.{kind.removesuffix('+xml')}"] = base64.b64decode(content)
        return file

    faces = {
        name: as_file(f"mean{card.classes.index(name)}", f"data:image/jpeg;base64,{face}")
        for name, face in card.mean_faces.items()
    }
    logo = host.logo and as_file("logo", host.logo.address)
    for code in languages.codes():
        for article in ARTICLES:
            page = markup.environment(code).get_template("reading.html")
            made[file_of(article, code)] = page.render(
                name=article, card=card, host=host, faces=faces, logo=logo, **HELPERS
            ).encode()
    style = markup.environment().get_template("reading_style.txt").render(host=host, signs=signs)
    return made | {STYLE: style.encode()}


HELPERS = {"file_of": file_of, "opening": opening, "PREVIEW": PREVIEW, "ARTICLES": ARTICLES}
"""What a template needs to point to these pages."""


def preview(host: Branding) -> bytes:
    """The picture that a shared link shows: the page's three illustrated faces."""
    picture, size = Image.new("RGB", (1200, 630), host.light["accent"]), (351, 468)
    ImageDraw.Draw(mask := Image.new("L", size)).rounded_rectangle((0, 0, *size), 28, 255)
    with Image.open(ILLUSTRATIONS / "faces.webp") as faces:
        for number in range(3):
            part = (faces.width * number / 3, 0, faces.width * (number + 1) / 3, faces.height)
            face = faces.convert("RGB").resize(size, Image.Resampling.LANCZOS, part)
            picture.paste(face, (48 + 376 * number, 81), mask)
    caption = languages.language(host.first_language).words.ILLUSTRATIONS
    ImageDraw.Draw(picture).text(
        (1151, 590), caption, host.light["paper"], anchor="rm", font_size=30
    )
    if host.logo and host.logo.image:
        logo = ImageOps.expand(ImageOps.contain(host.logo.image, (340, 84)), 14, host.logo.backdrop)
        picture.paste(logo, (48, 24))
    picture.save(stream := io.BytesIO(), "JPEG", quality=80)
    return stream.getvalue()
