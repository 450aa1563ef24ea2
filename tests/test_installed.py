"""The package as users install it, outside the checkout, and the manual's examples."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from playwright.sync_api import expect

import rosacea
from rosacea.core.paths import EXAMPLES, ROOT
from rosacea.datasets.synthetic.demo import demo
from tests import serving
from tests.makers import write_files
from tests.needs import need

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])
NOT_FROM_A_WHEEL = ("make ", "pip install", "streamlit run", "docker ", "rosacea fetch")
"""These need a checkout, Docker or the internet. Other tests run streamlit and fetch."""
PRINTED = {
    "cli.md": '"outcome":"resembles_rosacea"',
    "export.md": "resembles_rosacea",
    "method.md": "fails the audit",
    "researchers.md": "Table II",
    "site.md": "Wrote site/",
    "tutorial.md": "Every figure agrees",
}


def pip(*arguments):
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pip",
            *map(str, arguments),
            "--quiet",
            "--no-deps",
            "--no-build-isolation",
        ],
        check=True,
    )


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", ROOT, "--wheel-dir", folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_takes_its_dependencies_from_requirements(wheel):
    with zipfile.ZipFile(wheel) as archive:
        metadata = archive.read(
            next(n for n in archive.namelist() if n.endswith("METADATA"))
        ).decode()
    assert "Requires-Dist: onnxruntime" in metadata
    assert "Requires-Dist: deepface==0.0.103; extra == 'deepface'" in metadata


def install(source, folder):
    """Return the environment in which `rosacea` and `python` mean only what is installed here."""
    pip("install", source, "--target", folder / "site")
    # -S skips the editable install of the checkout, and leaves its libraries.
    for name, script in (("python", ""), ("rosacea", folder / "site/bin/rosacea")):
        write_files(
            folder, {f"bin/{name}": f'#!/bin/sh\nexec {sys.executable} -S {script} "$@"\n'.encode()}
        )
        (folder / "bin" / name).chmod(0o755)
    return {
        "PYTHONPATH": os.pathsep.join([str(folder / "site"), sysconfig.get_path("purelib")]),
        "PATH": os.pathsep.join([str(folder / "bin"), os.environ["PATH"]]),
    }


@pytest.fixture(scope="module")
def from_wheel(wheel, tmp_path_factory):
    return install(wheel, tmp_path_factory.mktemp("installed"))


@pytest.fixture
def readers_folder(tmp_path):
    """The files that the manual's examples name. A few demo photos stand in for the paper's."""
    cases = [c for c in demo().cases if c.groups["redness"] in ("none", "marked")][::3]
    rows = [
        f"{n:03}.jpg,{demo().classes[c.label]},{c.person},{c.groups['skin tone']}"
        for n, c in enumerate(cases, 1)
    ]
    red = (EXAMPLES / "red.jpg").read_bytes()
    return write_files(
        tmp_path,
        {f"photos/{n:03}.jpg": case.photo for n, case in enumerate(cases, 1)}
        | {"photos/labels.csv": "\n".join(["file,label,person,skin tone", *rows]).encode()}
        | {f"paper/{case.split}/{case.name}": case.photo for case in cases}
        | dict.fromkeys(("selfie.jpg", "FACES/a.jpg"), red)
        | {"site.toml": (ROOT / "site.toml").read_bytes()},
    )


def examples(page):
    """Each command or Python block of a page, as a command line."""
    for kind, code in re.findall(r"```(sh|python)\n(.*?)```", page.read_text("utf-8"), re.S):
        if kind == "python":
            yield ["python", "-c", f"import rosacea\n{code}"]
        else:
            lines = [line for line in code.splitlines() if not line.startswith(NOT_FROM_A_WHEEL)]
            yield from (["sh", "-c", line] for line in lines)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name
)
def test_the_manuals_examples_run(page, from_wheel, readers_folder, request):
    if page.name == "cli.md":  # Its examples want splits, and a running app.
        shutil.rmtree(readers_folder / "photos")
        (readers_folder / "paper").rename(readers_folder / "photos")
    out = ""
    for *start, code in examples(page):
        if "localhost:8501" in code:
            code = code.replace("http://localhost:8501", request.getfixturevalue("hosted").url)
        done = subprocess.run(
            [*start, code],
            cwd=readers_folder,
            env=os.environ | from_wheel,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, (code, done.stderr)
        out += done.stdout
    assert PRINTED[page.name] in out
    if page.name == "tutorial.md":
        threshold = rosacea.load(readers_folder / "clinic.onnx").card.threshold
        report = (readers_folder / "report/report.html").read_text("utf-8")
        assert f"A score above {threshold:+.4g}" in report


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_and_app_work(source, from_wheel, tmp_path, visit):
    if source == "git":
        need((ROOT / ".git").exists(), "this is no git checkout")
    env = from_wheel if source == "wheel" else install(f"git+{ROOT.as_uri()}", tmp_path)
    command = ("rosacea",)
    out = subprocess.check_output(
        [*command, "check", EXAMPLES / "red.jpg"], cwd=tmp_path, env=os.environ | env, text=True
    )
    assert "resembles rosacea" in out

    with serving.serving((*command, "app", "--port"), tmp_path, env=env) as server:
        page = visit(server.url)
        page.get_by_role("button", name="Try an example").click()
        page.get_by_role("button", name="Clear skin").click()
        expect(page.locator("[data-outcome]")).to_have_attribute("data-outcome", "resembles_normal")
        page.locator("#language").select_option("Deutsch")
        page.locator(".brand").click()
        page.locator("[href=researcher]").click()
        expect(page.get_by_text("Synthetic data.").first).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(251, 250, 247)")
        assert all(url.startswith((server.url, "data:", "blob:")) for url in page.requests)
