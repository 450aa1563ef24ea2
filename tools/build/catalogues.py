"""`python -m tools.build.catalogues [CODE]` brings each catalogue up to date, or starts one."""

import sys

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from rosacea.selfcheck import languages


def update(code: str) -> None:
    """A sentence that has changed keeps its old translation, marked fuzzy."""
    file, template = languages.file_of(code), Catalog()
    for text in languages.messages():
        template.add(text)
    catalogue = Catalog(file.stem, project="Rosacea", header_comment="", fuzzy=False)
    if file.exists():
        with file.open("rb") as stream:
            catalogue = read_po(stream)
    catalogue.update(template, update_creation_date=False)
    with file.open("wb") as stream:
        write_po(stream, catalogue, width=100, ignore_obsolete=True)


if __name__ == "__main__":
    for each in sys.argv[1:] or languages.codes()[1:]:
        update(each)
