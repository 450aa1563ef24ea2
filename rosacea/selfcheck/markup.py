"""The templates, in each language."""

import tomllib
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar

import jinja2
from jinja2.bccache import Bucket
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from rosacea.core.results import DOUBTS, Outcome, Reason
from rosacea.photos import encoding
from rosacea.selfcheck import advice, colours, diary, languages, logos

TEMPLATES = Path(__file__).with_name("templates")


class _Compiled(jinja2.BytecodeCache):
    """Every language has the same templates, so each is compiled once."""

    code: ClassVar[dict[str, Any]] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self.code.get(bucket.checksum + bucket.key)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.code[bucket.checksum + bucket.key] = bucket.code


@cache
def environment(code: str = languages.SOURCE) -> jinja2.Environment:
    language = languages.language(code)
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        bytecode_cache=_Compiled(),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.globals.update(
        words=language.words,
        questions=language.questions,
        diary=language.diary,
        _=language.translate,
        article=language.article,
        language=code,
        advice=advice,
        Outcome=Outcome,
        Reason=Reason,
        held=DOUBTS,
        frame_limits=diary.rules()["frameLimits"],
        asset=asset,
        icon=icon,
        mark=logos.mark,
        printed=colours.LIGHT | {"paper": "#ffffff"},
        language_names=languages.names,
    )
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    made.filters.update(
        data_uri=encoding.data_uri,
        signed="{:+.3f}".format,
        markdown=from_markdown,
        bold=bold,
        slots=slots,
        number=number,
        scheme=colours.scheme,
    )
    return made


@cache
def asset(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


@cache
def icon(name: str) -> Markup:
    """A line drawing in the colour of the text around it."""
    path = tomllib.loads(asset("icons.toml"))[name]
    return Markup(
        '<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>'
    ).format(path)


def number(count: int) -> Markup:
    """A count that the script writes in the visitor's own way."""
    return Markup('<span data-count="{0}">{0}</span>').format(count)


def slots(sentence: str, **names: str) -> Markup:
    """The sentence with a place in each gap for the script to put the named value."""
    place = Markup('<span data-slot="{}"></span>')
    return escape(sentence).format(**{gap: place.format(name) for gap, name in names.items()})


def bold(sentence: str, **values: object) -> Markup:
    """The sentence with these values in its gaps, in bold."""
    return escape(sentence).format(**{k: Markup("<b>{}</b>").format(v) for k, v in values.items()})


def from_markdown(text: str, links: bool = True) -> Markup:
    """HTML with no pictures or raw markup. Each cell of a table names its column, for phones."""
    parser = MarkdownIt("js-default").disable(["image", *([] if links else ["link", "autolink"])])
    tokens, columns, column = parser.parse(text), list[str](), 0
    for token, following in pairwise(tokens):
        for link in (each for each in token.children or () if each.type == "link_open"):
            # In a frame, to follow a source would leave the page and its answers.
            link.attrs |= {"target": "_blank", "rel": "noopener"}
        if token.type == "table_open":
            columns, column = [], 0
        elif token.type == "th_open":
            columns.append(following.content)
        elif token.type == "td_open":
            token.attrSet("data-label", columns[column % len(columns)])
            column += 1
    return Markup(parser.renderer.render(tokens, parser.options, {}))
