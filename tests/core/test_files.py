import os
import subprocess
import sys

import pytest

from rosacea import RosaceaError
from rosacea.core import files
from tests.makers import write_files


def contents(folder):
    return {
        f.relative_to(folder).as_posix(): f.is_file() and f.read_bytes() for f in folder.rglob("*")
    }


def test_a_disk_that_fills_leaves_every_old_file(tmp_path, monkeypatch):
    def full_after_one(descriptor, written=[]):  # noqa: B006
        written.append(descriptor)
        if len(written) > 1:
            raise OSError(28, "No space left on device")

    write_files(tmp_path, {"a": b"old", "b": b"old"})
    monkeypatch.setattr(os, "fsync", full_after_one)
    with pytest.raises(RosaceaError, match="b: No space"):
        files.write_folder(tmp_path, {"a": b"new", "b": b"new"})
    assert contents(tmp_path) == {"a": b"old", "b": b"old"}


def test_what_a_killed_writer_left_goes_at_the_next_write(tmp_path):
    program = (
        "import os; from rosacea.core import files; "
        "os.fsync = lambda _: os._exit(9); files.write('a', b'1')"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=False)
    assert len(contents(tmp_path)) == 1
    files.write(tmp_path / "b", b"2")
    assert contents(tmp_path) == {"b": b"2"}
