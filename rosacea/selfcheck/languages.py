"""The page in other languages, from one gettext catalogue each. English is the source."""

import io
import re
from functools import cache, partial
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from string import Template
from types import SimpleNamespace
from typing import Any

from rosacea.selfcheck import advice, diary, questions, wording

CATALOGUES = Path(__file__).with_name("locales")
ARTICLES = Path(__file__).with_name("articles")
SOURCE = "en"
_LINE = re.compile(r"^(#+ |- |\d\. )?(?!\$\w+$)(\S.*)$", re.M)
"""A line of an article: its Markdown mark, and its text unless that is only a placeholder."""


class Language:
    """Every sentence of the page in one language. One with no translation stays English."""

    def __init__(self, catalogue: NullTranslations) -> None:
        self.catalogue, self.translate = catalogue, catalogue.gettext
        self.words, self.questions, self.diary = map(self._of, (wording, questions, diary))

    def article(self, name: str) -> str:
        """A page of Markdown. Its template fills any gap that is left."""
        text = (ARTICLES / f"{name}.md").read_text(encoding="utf-8")
        translated = _LINE.sub(lambda line: (line[1] or "") + self.translate(line[2]), text)
        return Template(translated).safe_substitute(
            prompt_care=self.words.PROMPT_CARE,
            steroids=self.words.STEROIDS,
            self_care="\n".join(f"- {each}" for each in self.words.SELF_CARE.values()),
            doctor_offers=self.words.DOCTOR_OFFERS,
        )

    def _of(self, module: Any) -> SimpleNamespace:
        constants = {k: v for k, v in vars(module).items() if k.isupper() and k[0] != "_"}
        return SimpleNamespace(**self._translated(constants))

    def _translated(self, value: Any) -> Any:
        """A list holds names, and stays as it is."""
        if isinstance(value, dict):
            return {key: self._translated(each) for key, each in value.items()}
        if isinstance(value, wording.Plural):
            return partial(self.catalogue.ngettext, *value)
        if isinstance(value, tuple):
            return getattr(value, "_make", tuple)(map(self._translated, value))
        return self.translate(value) if isinstance(value, str) else value


def codes() -> list[str]:
    """As browsers write them, so pt_BR.po is pt-BR."""
    return [SOURCE, *sorted(file.stem.replace("_", "-") for file in CATALOGUES.glob("*.po"))]


def names() -> dict[str, str]:
    """Each language's own name for itself."""
    return {code: language(code).words.LANGUAGE for code in codes()}


def file_of(code: str) -> Path:
    return CATALOGUES / f"{code.replace('-', '_')}.po"


@cache
def language(code: str) -> Language:
    if code == SOURCE:
        return Language(NullTranslations())
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    with file_of(code).open("rb") as stream:
        write_mo(compiled := io.BytesIO(), read_po(stream))
    return Language(GNUTranslations(io.BytesIO(compiled.getvalue())))


def messages() -> list[str | tuple[str, str]]:
    """Every sentence that a catalogue must translate, with both forms of a plural."""
    found: list[str | tuple[str, str]] = []

    class Listening(NullTranslations):
        def gettext(self, message: str) -> str:
            found.append(message)
            return message

    listening = Language(Listening())
    found += [(*each,) for each in vars(wording).values() if isinstance(each, wording.Plural)]
    found += [text for rule in advice.RULES for text in (rule.deadline, rule.text)]
    for file in sorted(ARTICLES.glob("*.md")):
        listening.article(file.stem)
    return list(dict.fromkeys(found))
