"""Finds the photo that a table's row names."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath
from urllib.parse import unquote

from rosacea.core.errors import RosaceaError
from rosacea.datasets import names
from rosacea.datasets.sheet import Row
from rosacea.datasets.sources import tidy

_LABEL_STUDIO = re.compile(r".*/data/local-files/\?d=|/data/upload/\d+/[0-9a-f]{8}-")
"""What Label Studio puts before a file's own name."""


class Index:
    """A row may give any end of a photo's path, with or without its extension, or a longer path."""

    def __init__(self, photos: Mapping[str, str]) -> None:
        """`photos` gives each name without the folders that wrap the whole set."""
        self.exact = defaultdict[str, list[str]](list)
        self.whole = defaultdict[str, list[str]](list)
        self.ends = defaultdict[str, list[str]](list)
        for name, unwrapped in photos.items():
            path = PurePosixPath(name.casefold().strip())
            self.exact[name.strip()].append(name)
            self.whole[unwrapped.casefold()].append(name)
            for end in {*_ends(str(path)), *_ends(str(path.with_suffix("")))}:
                self.ends[end].append(name)

    def find(self, row: Row, table: str) -> str | None:
        """Where several photos fit, those beside the table win, then those of its split or name."""
        written, folder = row.cells["file"], table.rpartition("/")[0]
        spellings = [written, unquote(written), unquote(_LABEL_STUDIO.sub("", written))]
        found = next(filter(None, (self._fitting(tidy(each), folder) for each in spellings)), [])
        if len(found) < 2:
            return found[0] if found else None
        split = names.split_of(row.cells.get("split", "")) or names.split_of_table(table)
        for preferred in (
            lambda name: name.startswith(f"{folder}/"),
            lambda name: split and split in map(names.split_of, name.split("/")[:-1]),
            lambda name: PurePosixPath(table).stem in name.split("/")[:-1],
            lambda name: name.endswith(tidy(written)),
        ):
            found = list(filter(preferred, found)) or found
        if len(found) > 1:
            raise RosaceaError(
                f"{row.place}: {written} could be {found[0]} or {found[1]}. Give the folder too."
            )
        return found[0]

    def _fitting(self, given: str, folder: str) -> list[str]:
        folded = given.casefold()
        longer = next((self.whole[end] for end in _ends(folded) if end in self.whole), [])
        exact = self.exact.get(f"{folder}/{given}") or self.exact.get(given)
        return exact or self.whole.get(folded) or self.ends.get(folded) or longer


def _ends(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
