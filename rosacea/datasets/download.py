"""Downloads the paper's data from its authors' repository."""

import http.client
import re
import shutil
import tarfile
import tempfile
import urllib.request
import zlib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from rosacea.core.errors import RosaceaError, download_failure
from rosacea.core.workspace import Progress, silent
from rosacea.datasets import sources
from rosacea.photos import decoding, opening

REPOSITORY = "Rishik15/PatchBasedRosaceaDetection"
COMMIT = "a0bfd8f"
URL = f"https://github.com/{REPOSITORY}/archive/{COMMIT}.tar.gz"
CREDIT = (
    f"The data is from the authors of arXiv:2504.08073 (github.com/{REPOSITORY} at {COMMIT}). "
    "It is a download of 343 MB, and states no licence. "
    "Its generated rosacea faces (thinkercache/synth-rff-300) are under "
    "NVIDIA's non-commercial licence, and its test photos show real people: do not pass it on."
)
EXPECTED = {
    "train/normal": 500,
    "train/rosacea": 250,
    "val/normal": 100,
    "val/rosacea": 50,
    "test/normal": 150,
    "test/rosacea": 50,
}
_PHOTO = re.compile(r"[^/]+/data/(\w+/\w+)/(\w[^/\\:]*\.(?:png|jpe?g))", re.I)


def is_complete(folder: Path, expected: Mapping[str, int] = EXPECTED) -> bool:
    return all(
        (folder / part).is_dir() and len(list(sources.walk(folder / part))) == count
        for part, count in expected.items()
    )


def fetch(
    folder: Path,
    progress: Progress = silent,
    url: str = URL,
    expected: Mapping[str, int] = EXPECTED,
) -> None:
    """Fill a new or empty folder. It appears whole, or not at all."""
    if is_complete(folder, expected):
        return
    if urlsplit(url).scheme not in ("http", "https", "file"):
        raise RosaceaError(f"An address starts with https:// or file://, and {url} does not.")
    folder = folder.resolve()
    if folder.exists() and (folder.is_file() or any(sources.walk(folder))):
        raise RosaceaError(f"{folder} is not empty. Name a new folder.")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".download-", dir=folder.parent) as scratch:
            staged = Path(scratch, "data")
            with urllib.request.urlopen(url, timeout=60) as response:
                _unpack(response, staged, progress, expected)
            folder.mkdir(exist_ok=True)
            for split in list(staged.iterdir()):
                if (folder / split.name).exists():  # It may hold hidden files, which stay.
                    shutil.copytree(
                        split, folder / split.name, copy_function=shutil.move, dirs_exist_ok=True
                    )
                else:
                    shutil.move(split, folder)
    except (OSError, EOFError, tarfile.TarError, zlib.error, http.client.HTTPException) as error:
        raise RosaceaError(
            f"The download failed, and nothing was kept. {download_failure(error)}"
        ) from error


def _unpack(
    stream: IO[bytes], folder: Path, progress: Progress, expected: Mapping[str, int]
) -> None:
    """Keep the photos of the three splits, and check that each decodes at the paper's size."""
    counts: Counter[str] = Counter()
    with tarfile.open(fileobj=stream, mode="r|gz") as archive:
        for member in archive:
            progress("Downloading", counts.total(), sum(expected.values()))
            found = _PHOTO.fullmatch(member.name)
            if not (found and found[1] in expected and member.isfile()):
                continue
            content = archive.extractfile(member).read(opening.MAX_BYTES + 1)  # type: ignore[union-attr]
            try:
                whole = decoding.decode(content).shape == (512, 512, 3)
            except opening.PhotoError:
                whole = False
            if not whole:
                raise RosaceaError(
                    f"{member.name} arrived damaged or at another size. Nothing was kept."
                )
            (folder / found[1]).mkdir(parents=True, exist_ok=True)
            (folder / found[1] / found[2]).write_bytes(content)
            counts[found[1]] += 1
    for part, count in expected.items():
        if counts[part] != count:
            raise RosaceaError(
                f"{counts[part]} of {count} photos arrived for {part}. Nothing was kept."
            )
