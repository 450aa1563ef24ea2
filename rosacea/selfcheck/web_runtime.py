"""The pinned onnxruntime-web, and an xz decoder: fetched at the first export, then cached."""

import hashlib
import http.client
import io
import logging
import lzma
import os
import tarfile
import urllib.request
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rosacea.core import files
from rosacea.core.errors import RosaceaError, download_failure
from rosacea.core.paths import cache_folder


class Package(NamedTuple):
    name: str
    version: str
    size: int
    sha256: str

    @property
    def file(self) -> str:
        return f"{self.name}-{self.version}.tgz"

    @property
    def address(self) -> str:
        registry = _npm_setting("registry") or "https://registry.npmjs.org"
        return f"{registry.rstrip('/')}/{self.name}/-/{self.file}"


RUNTIME = Package(
    "onnxruntime-web",
    "1.31.1",
    34_586_352,
    "bdccdb9fbb9ab537247c0c734e9b1d2b1b338b4f2a09faa58f0dc1cfa27c312c",
)
DECODER = Package(
    "xz-decompress",
    "0.2.3",
    14444,
    "b590b7ea774bd82e812d74c572d6c9fcd4abef4da752c974e8d335439f63e69c",
)
SILENCE = 20
"""The seconds that a download may stall, before it is taken up again."""
MOST_MEMORY = 256 * 2**20
"""The runtime asks for 4 GB at its start, which iPhones refuse (microsoft/onnxruntime#22086)."""


def packed(content: bytes) -> bytes:
    """xz, which makes the runtime two fifths smaller than gzip does. The decoder takes CRC32.

    A larger dictionary would gain little, and take more memory than a hosted demo has.
    """
    side = {"id": lzma.FILTER_LZMA2, "dict_size": 2**22, "pb": 0}
    return lzma.compress(content, check=lzma.CHECK_CRC32, filters=[side])


def parts(local: Path | None = None) -> dict[str, bytes]:
    """The decoder, and the runtime's packed script and WebAssembly.

    `local` is a folder that holds the two packages' files, or one of those files.
    """
    cached = cache_folder() / f"web-runtime-{RUNTIME.version}-{DECODER.version}.zip"
    if not local:
        # A missing or damaged copy is made anew.
        with suppress(OSError, zipfile.BadZipFile, KeyError), zipfile.ZipFile(cached) as kept:
            return {name: kept.read(name) for name in ("decoder", "runtime", "wasm")}
    [decoder] = _members(DECODER, local, "package/xz-decompress.min.js")
    script, wasm = _members(
        RUNTIME, local, "ort.wasm.bundle.min.mjs", "ort-wasm-simd-threaded.wasm"
    )
    script = script.replace(b"maximum:65536,", b"maximum:%d," % (MOST_MEMORY // 2**16))
    made = {"decoder": decoder, "runtime": packed(script), "wasm": packed(wasm)}
    with suppress(RosaceaError):  # A home folder may be read-only.
        files.write_folder(cached.parent, {cached.name: files.zipped(made, zipfile.ZIP_STORED)})
    return made


def _members(package: Package, local: Path | None, *names: str) -> list[bytes]:
    content = _read(package, local) if local else _download(package)
    if hashlib.sha256(content).hexdigest() != package.sha256:
        raise RosaceaError(
            f"{package.file} is not the pinned file: it is damaged, or something else. "
            "Nothing was written."
        )
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        return [archive.extractfile(f"package/dist/{name}").read() for name in names]  # type: ignore[union-attr]


def _read(package: Package, local: Path) -> bytes:
    file = (local.parent if local.is_file() else local) / package.file
    try:
        return file.read_bytes()
    except OSError as error:
        raise RosaceaError(
            f"Cannot read {file}: {error.strerror}. Get it from {_shown(package)}."
        ) from error


def _download(package: Package) -> bytearray:
    """Goes on from where a link dropped, for as long as each try gets further."""
    logging.getLogger("rosacea.progress").info(
        "Fetching %s (%.2g MB), once.", package.file, package.size / 1e6
    )
    content, furthest = bytearray(), 0
    while True:
        try:
            _resume(package, content)
            return content
        except (OSError, http.client.HTTPException, ValueError) as error:
            if len(content) <= furthest:
                raise RosaceaError(
                    f"Cannot fetch {package.file}. {download_failure(error)}",
                    command=f"With no network, save {_shown(RUNTIME)} and {_shown(DECODER)} "
                    "in a folder, and name that with --runtime.",
                ) from error
            furthest = len(content)


def _resume(package: Package, content: bytearray) -> None:
    rest = {"Range": f"bytes={len(content)}-"} if content else {}
    proxy = _npm_setting("https_proxy") or _npm_setting("proxy")
    proxies = dict.fromkeys(("http", "https"), proxy) if proxy else None  # None: the system's.
    opener = urllib.request.build_opener(urllib.request.ProxyHandler(proxies))
    request = urllib.request.Request(package.address, headers=rest)
    with opener.open(request, timeout=SILENCE) as reply:
        if reply.status != 206:
            content.clear()
        while len(content) <= package.size and (chunk := reply.read1(2**16)):
            content += chunk
        if getattr(reply, "length", 0) and len(content) < package.size:
            raise http.client.IncompleteRead(b"")


def _npm_setting(name: str) -> str | None:
    """npm reads its variables in any letter case."""
    return {key.lower(): value for key, value in os.environ.items()}.get(f"npm_config_{name}")


def _shown(package: Package) -> str:
    """Its address, without a password that the registry's may hold."""
    scheme, _, rest = package.address.partition("//")
    return f"{scheme}//{rest.rpartition('@')[2]}"
