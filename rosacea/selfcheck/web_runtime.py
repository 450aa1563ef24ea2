"""The pinned onnxruntime-web: fetched through npm at the first export, then cached."""

import base64
import gzip
import hashlib
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from rosacea.core import files
from rosacea.core.errors import RosaceaError
from rosacea.core.paths import cache_folder

VERSION = "1.31.1"
SHA512 = "5GeH+bWQ+HxM10z7erGlsWqryrwMbSvm/1tkIsKTT48g0fI19VXVVC435t4t7VsPdSQeS7NmuZPXrQ73k82URw=="
MEMBERS = {
    "runtime": "package/dist/ort.wasm.bundle.min.mjs",
    "wasm": "package/dist/ort-wasm-simd-threaded.wasm",
}


def gzipped() -> dict[str, bytes]:
    """The runtime's script and WebAssembly, each gzipped."""
    folder = cache_folder() / f"onnxruntime-web-{VERSION}"
    if not all((folder / name).is_file() for name in MEMBERS):
        files.write_folder(folder, _download())
    return {name: (folder / name).read_bytes() for name in MEMBERS}


def _download() -> dict[str, bytes]:
    package = f"onnxruntime-web@{VERSION}"
    if not (npm := shutil.which("npm")):
        raise RosaceaError(
            f"The first HTML export fetches {package} with npm, which is not installed. "
            "Install Node.js, which includes npm, from nodejs.org or your package manager."
        )
    with tempfile.TemporaryDirectory() as scratch:
        command = [npm, "pack", package, "--ignore-scripts", "--loglevel=error"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            raise RosaceaError(
                f"npm could not fetch {package}: {' '.join(done.stderr.split())[:300]}"
            )
        packed = next(Path(scratch).glob("*.tgz"))
        if hashlib.sha512(packed.read_bytes()).digest() != base64.b64decode(SHA512):
            raise RosaceaError(f"What npm fetched is not the pinned {package}.")
        with tarfile.open(packed) as archive:
            return {
                name: gzip.compress(archive.extractfile(member).read(), mtime=0)  # type: ignore[union-attr]
                for name, member in MEMBERS.items()
            }
