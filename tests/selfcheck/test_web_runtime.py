"""Fetching the runtime, from a stand-in registry that holds two small packages."""

import hashlib
import io
import lzma
import tarfile

import numpy as np
import pytest

from rosacea import RosaceaError
from rosacea.selfcheck import web_runtime
from tests.hosting import Habits, static_host
from tests.makers import write_files

WASM = np.random.default_rng(0).bytes(90_000)
HELD = {
    "RUNTIME": {"ort.wasm.bundle.min.mjs": b"maximum:65536,", "ort-wasm-simd-threaded.wasm": WASM},
    "DECODER": {"package/xz-decompress.min.js": b"decoder"},
}


@pytest.fixture
def registry(tmp_path, monkeypatch):
    for constant, members in HELD.items():
        with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w:gz") as archive:
            for name, content in members.items():
                member = tarfile.TarInfo(f"package/dist/{name}")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
        content, package = stream.getvalue(), getattr(web_runtime, constant)
        package = package._replace(size=len(content), sha256=hashlib.sha256(content).hexdigest())
        monkeypatch.setattr(web_runtime, constant, package)
        places = f"npm/{package.name}/-/{package.file}", f"local/{package.file}"
        write_files(tmp_path, dict.fromkeys(places, content))
    monkeypatch.setattr(web_runtime, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(web_runtime, "SILENCE", 0.3)
    monkeypatch.setenv("PATH", "")
    with static_host(tmp_path, habits := Habits()) as habits.address:
        monkeypatch.setenv("npm_config_registry", f"{habits.address}/npm/")
        yield habits


def is_whole(parts):
    unpacked = [lzma.decompress(parts[name]) for name in ("runtime", "wasm")]
    return [parts["decoder"], *unpacked] == [b"decoder", b"maximum:4096,", WASM]


def test_a_download_goes_on_after_a_drop_and_a_stall_and_is_made_once(registry, tmp_path):
    registry.breaks["onnxruntime"] = ["drop", "stall"]
    assert is_whole(web_runtime.parts())
    assert is_whole(web_runtime.parts())
    third = web_runtime.RUNTIME.size // 3
    assert [start for _, start in registry.asked] == [0, 0, third, 2 * third]

    [cached] = (tmp_path / "cache").iterdir()
    cached.write_bytes(cached.read_bytes().replace(b"decoderdecoder", b"decoderdamaged"))
    assert is_whole(web_runtime.parts())


@pytest.mark.parametrize("variable", ["http_proxy", "npm_config_proxy"])
def test_it_goes_through_a_proxy(variable, registry, monkeypatch):
    """The stand-in is the proxy too: only a proxy is asked for a whole address."""
    monkeypatch.setenv(variable, registry.address)
    monkeypatch.setenv("no_proxy", "")
    assert is_whole(web_runtime.parts())
    assert all(address.startswith("http://") for address, _ in registry.asked)


def test_another_file_is_refused_and_not_kept(registry, tmp_path):
    next((tmp_path / "npm").rglob("onnx*.tgz")).write_bytes(b"<html>Please log in")
    with pytest.raises(RosaceaError, match="not the pinned file"):
        web_runtime.parts()
    assert not (tmp_path / "cache").exists()


def test_with_no_network_it_says_how_to_bring_a_copy(registry, command, tmp_path):
    registry.ranges, registry.breaks["xz"] = False, ["drop", "drop"]
    code, _, errors = command("export", tmp_path / "page.html")
    assert (code, "name that with --runtime" in errors) == (2, True)
    assert not (tmp_path / "page.html").exists()
    registry.asked.clear()
    assert command("export", tmp_path / "page.html", "--runtime", tmp_path / "local")[0] == 0
    assert not registry.asked
