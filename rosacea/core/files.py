"""Writes the files that users ask for."""

import io
import os
import uuid
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from rosacea.core.errors import RosaceaError


def write(path: str | os.PathLike[str], content: bytes) -> None:
    """Write all or nothing: a failure leaves an existing file as it was."""
    _write_together({Path(path): content})


def write_folder(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write several files into a folder: all of them, or none."""
    try:
        for name in contents:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RosaceaError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    _write_together({folder / name: content for name, content in contents.items()})


def protect(inputs: Iterable[Path], target: Path) -> None:
    """Refuse to write over a file that was read."""
    if target.is_file() and any(map(target.samefile, filter(Path.exists, inputs))):
        raise RosaceaError(f"{target} is one of the inputs. Write to another file.")


def _write_together(contents: Mapping[Path, bytes]) -> None:
    if folders := [path for path in contents if path.is_dir()]:
        raise RosaceaError(f"Cannot write {folders[0]}: it is a folder.")
    parts = {
        path: path.resolve().with_name(f".rosacea-{os.getpid()}-{uuid.uuid4().hex}.part")
        for path in contents
    }
    for folder in {part.parent for part in parts.values()}:
        _sweep(folder)
    try:
        for path, part in parts.items():
            with part.open("xb") as stream:
                stream.write(contents[path])
                stream.flush()
                os.fsync(stream.fileno())
        for path, part in parts.items():
            part.replace(path.resolve())
    except OSError as error:
        raise RosaceaError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        for part in parts.values():
            with suppress(OSError):
                part.unlink()


def _sweep(folder: Path) -> None:
    """Remove what a process left that was killed as it wrote."""
    for part in folder.glob(".rosacea-*-*.part"):
        with suppress(OSError, ValueError):
            if not psutil.pid_exists(int(part.name.split("-")[1])):
                part.unlink()


def zipped(contents: Mapping[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method, compresslevel=1) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return stream.getvalue()
