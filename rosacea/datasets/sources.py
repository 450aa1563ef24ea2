"""Lists the files in a folder, a ZIP archive or an upload. An archive is never unpacked to disk."""

import io
import math
import os
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from rosacea.core.errors import RosaceaError
from rosacea.core.results import Reason
from rosacea.photos import opening

File = Path | zipfile.Path | bytes
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".jsonl", ".json", *WORKBOOKS)
_ENTRY = b"PK\x01\x02"
_CLUTTER = re.compile(r"(^|/)(\.(?!\./)|~\$|__macosx/|@eadir/|(thumbs\.db|desktop\.ini)$)", re.I)


@dataclass(frozen=True)
class FileLimits:
    files: int = 200_000
    expanded_bytes: int = 50 * 10**9
    table_bytes: float = math.inf
    """For all tables together. A table takes thirty times its size to read."""


def of_path(path: Path, limits: FileLimits) -> dict[str, File]:
    if path.is_dir():
        return _named(walk(path), limits)
    if not path.is_file():
        raise RosaceaError(f"There is no folder or ZIP file {path}.")
    return _named(_members(path, path.name, limits), limits)


def of_paths(paths: Sequence[Path], limits: FileLimits) -> dict[str, File]:
    """Several folders or ZIP files are read as if they lay side by side in one folder."""
    if len(paths) == 1:
        return of_path(paths[0], limits)
    paths = [path.resolve() for path in paths]
    shared = os.path.commonpath([path.parent for path in paths])
    found = [
        (f"{path.relative_to(shared).as_posix().removesuffix('.zip')}/{name}", file)
        for path in paths
        for name, file in of_path(path, limits).items()
    ]
    return _named(found, limits)


def of_uploads(uploads: Iterable[tuple[str, bytes]], limits: FileLimits) -> dict[str, File]:
    """Uploaded files by name. A ZIP gives its members, in a folder of its own name."""
    found: list[tuple[str, File]] = []
    for name, content in uploads:
        if name.lower().endswith(".zip"):
            # Listing an archive takes memory for each entry, so they are counted first.
            if content.count(_ENTRY) > 10 * limits.files:
                raise RosaceaError(f"{name} has more files than the limit of {limits.files:,}.")
            members = _members(io.BytesIO(content), name, limits)
            found += [(f"{name[:-4]}/{member}", file) for member, file in members]
        else:
            found.append((name, content))
    if sum(map(_size, (file for _, file in found))) > limits.expanded_bytes:
        raise RosaceaError(f"The upload is over the limit of {limits.expanded_bytes / 1e9:g} GB.")
    tables = [(name, file) for name, file in found if name.lower().endswith(TABLES)]
    if sum(_size(file) for _, file in tables) > limits.table_bytes or (
        sum(_unpacked(file) for _, file in tables) > 5 * limits.table_bytes
    ):
        raise RosaceaError(
            f"The upload's tables are over the limit of {limits.table_bytes / 1e6:g} MB."
        )
    return _named(found, limits)


def walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[tuple[str, Path]]:
    """Every file below the folder but the clutter that systems leave, by relative name."""
    if (real := folder.resolve()) in above:
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise RosaceaError(f"Cannot read {folder}: {error.strerror}.") from error
    for entry in entries:
        path = Path(entry)
        # A looping link or a locked folder is listed as a file, which is then left out.
        if os.path.isdir(path) and os.access(path, os.R_OK | os.X_OK):  # noqa: PTH112
            if not _CLUTTER.search(f"{entry.name}/"):
                below = walk(path, (*above, real))
                yield from ((f"{entry.name}/{name}", file) for name, file in below)
        elif not _CLUTTER.search(entry.name) and (
            entry.is_symlink() or entry.is_file() or entry.is_dir()
        ):
            yield entry.name, path


def is_photo(name: str, file: File) -> bool:
    """Whether a file has a photo's name, or a photo's content under another name."""
    if PurePosixPath(name).suffix.lower() in opening.SUFFIXES:
        return True
    try:
        opening.header(opening.read(file))
    except opening.PhotoError as error:
        return error.reason in (Reason.TOO_MANY_PIXELS, Reason.RAW_FILE)
    return True


def tidy(name: str) -> str:
    """A path as any system writes it, with forward slashes and composed accents."""
    text = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    return "/".join(part for part in re.split(r"[/\\]", text) if part not in ("", "."))


def _members(source: Path | io.BytesIO, name: str, limits: FileLimits) -> list[tuple[str, File]]:
    try:
        try:  # `zip` writes UTF-8 names without saying so.
            archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise RosaceaError(f"{name} is not a ZIP file, or is damaged or cut short.") from error
    entries = [each for each in archive.infolist() if not each.filename.endswith(("/", "\\"))]
    if any(each.flag_bits & 1 for each in entries):
        raise RosaceaError(f"{name} has a password. Unpack it, or zip it again without one.")
    if any(
        each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in entries
    ):
        raise RosaceaError(f"{name} uses an unusual compression. Unpack it, or zip it again.")
    # zipfile stops reading a member at its stated size, so these sizes can be trusted.
    if sum(each.file_size for each in entries) > limits.expanded_bytes:
        raise RosaceaError(f"{name} expands past the limit of {limits.expanded_bytes / 1e9:g} GB.")
    return [(each.filename, zipfile.Path(archive, each.filename)) for each in entries]


def _size(file: File) -> int:
    return file.root.getinfo(file.at).file_size if isinstance(file, zipfile.Path) else len(file)  # type: ignore


def _unpacked(table: File) -> int:
    """A workbook is a ZIP file itself."""
    try:
        with zipfile.ZipFile(io.BytesIO(opening.read(table))) as archive:
            return sum(each.file_size for each in archive.infolist())
    except zipfile.BadZipFile, ValueError, NotImplementedError:
        return 0


def _named(found: Iterable[tuple[str, File]], limits: FileLimits) -> dict[str, File]:
    files: dict[str, File] = {}
    for raw, file in found:
        if _CLUTTER.search(name := tidy(raw)):
            continue
        if name in files:
            raise RosaceaError(f"Two files have the name {name}. Rename one of them.")
        files[name] = file
        if len(files) > limits.files:
            raise RosaceaError(f"The data has more files than the limit of {limits.files:,}.")
    return dict(sorted(files.items()))
