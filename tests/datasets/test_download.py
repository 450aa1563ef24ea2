"""`rosacea fetch`, against a local server with the original's layout and quirks."""

import io
import socket
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import rosacea
from rosacea import RosaceaError
from rosacea.datasets import download
from tests.makers import noise, resized, saved, write_files

EXPECTED = dict.fromkeys(download.EXPECTED, 2)
FILES = {
    f"data/{part}/{n}.png": saved(resized(noise(n, 2), 512)) for part in EXPECTED for n in range(2)
} | {
    "data/test/rosacea/1.png": saved(resized(noise(5), 512), "JPEG"),
    "data/train/rosacea/coord.dat": b"1 2 3",
    "data/cropped_test/normal/1.png.crop.png": saved(noise(0)),
    "data/test/normal/../../../../out.png": saved(noise(0)),
    "README.md": b"# Hello",
}


def archive(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"PatchBasedRosaceaDetection-a0bfd8f/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return stream.getvalue()


@pytest.fixture
def serve():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if server.content else 404)
            self.end_headers()
            self.wfile.write(server.content)

    def url(content):
        server.content = content
        return f"http://127.0.0.1:{server.server_port}/archive.tar.gz"

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield url
        server.shutdown()


def test_only_the_three_splits_are_kept(serve, tmp_path):
    steps = []
    download.fetch(
        tmp_path / "paper", lambda *step: steps.append(step), serve(archive(FILES)), EXPECTED
    )
    data = rosacea.load_data(tmp_path / "paper")
    assert (len(data.cases), data.left_out, steps[-1]) == (12, {}, ("Downloading", 12, 12))
    assert [file.name for file in tmp_path.iterdir()] == ["paper"]
    download.fetch(tmp_path / "paper", url=serve(b""), expected=EXPECTED)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "404"),
        (b"<html>Sign in</html>", "failed"),
        (archive(FILES)[:40000], "[Nn]othing was kept"),
        (archive(FILES | {"data/val/normal/0.png": b"junk"}), "damaged"),
        (archive({k: v for k, v in FILES.items() if k != "data/val/normal/0.png"}), "1 of 2"),
    ],
    ids=["missing", "no archive", "cut short", "damaged", "incomplete"],
)
def test_a_failed_download_leaves_nothing(content, message, serve, tmp_path):
    with pytest.raises(RosaceaError, match=message):
        download.fetch(tmp_path / "paper", url=serve(content), expected=EXPECTED)
    assert not list(tmp_path.iterdir())


def test_an_interrupted_download_leaves_nothing(serve, tmp_path):
    def interrupt(step, done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        download.fetch(tmp_path / "paper", interrupt, serve(archive(FILES)), EXPECTED)
    assert not list(tmp_path.iterdir())


def test_the_command_gives_credit_and_spares_a_folder_in_use(command, serve, tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    code, out, err = command("fetch", tmp_path, "--url", serve(archive(FILES)))
    assert (code, "arXiv:2504.08073" in out, "not empty" in err) == (2, True, True)


def test_system_files_in_the_folder_do_not_matter(serve, tmp_path):
    write_files(tmp_path, {".DS_Store": b"x", "train/.DS_Store": b"x"})
    download.fetch(tmp_path, url=serve(archive(FILES)), expected=EXPECTED)
    write_files(tmp_path, {"test/normal/Thumbs.db": b"x"})
    assert download.is_complete(tmp_path, EXPECTED)


def test_hidden_files_in_the_folder_are_kept(serve, tmp_path):
    mine = {"train/.notes": b"mine", "test/normal/.drafts/labels.csv": b"also mine"}
    write_files(tmp_path, mine)
    download.fetch(tmp_path, url=serve(archive(FILES)), expected=EXPECTED)
    assert download.is_complete(tmp_path, EXPECTED)
    assert {name: (tmp_path / name).read_bytes() for name in mine} == mine


def test_being_told_to_end_leaves_no_litter(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.tar.gz"
        with (
            subprocess.Popen(
                [sys.executable, "-m", "rosacea", "fetch", tmp_path / "paper", "--url", url]
            ) as process,
            server.accept()[0],
        ):
            assert list(tmp_path.iterdir())
            process.terminate()
            assert process.wait() == 130
    assert not list(tmp_path.iterdir())
