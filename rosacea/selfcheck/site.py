"""The page as a static site: it installs to a home screen, and opens with no network."""

import base64
import gzip
import hashlib
import json
import re
from pathlib import Path

from rosacea.core import files
from rosacea.core.errors import RosaceaError
from rosacea.modelfile.model import Model
from rosacea.selfcheck import exporting, languages, logos, page, reading, settings
from rosacea.selfcheck.branding import Branding

ICON_SIDES = (192, 512)
_OUR_PART = re.compile(r"rosacea-([\w-]+-[0-9a-f]{12}\.bin|logo\.\w+|mean\d+\.jpeg)")
_MARK = '<data id="rosacea-export"'


def contents(model: Model, host: Branding, runtime: Path | None = None) -> dict[str, bytes]:
    """The files by name, in the order in which they should appear on a server."""
    parts = exporting.parts(model, runtime)
    for code in sorted({*languages.codes()} - {host.first_language}):
        body = page.body(model, host, code, "device", site=True)
        parts[f"language-{code}"] = gzip.compress(body.encode(), mtime=0)
    made, described = {}, {}
    for name, content in parts.items():
        # The name changes with the content, so that no cache can serve an old part to a new page.
        digest = hashlib.sha256(content)
        made[file := f"rosacea-{name}-{digest.hexdigest()[:12]}.bin"] = content
        sha256 = base64.b64encode(digest.digest()).decode()
        described[name] = {"size": len(content), "address": file, "sha256": sha256}

    others = reading.pages(model, host, str(described["signs"]["address"]))
    for side in ICON_SIDES:
        others[f"rosacea-{side}.png"] = logos.icon(host.logo, host.light["accent"], side)
    others["rosacea.webmanifest"] = _manifest(host)
    others["rosacea-start.js"] = page.script("site_start").encode()
    made |= others

    html = page.render(model, host, "device", described, site=True)
    script = page.script("download").replace("\nexport ", "\n") + page.script("worker_for_offline")
    version = hashlib.sha256(b"".join([*made.values(), html, script.encode()])).hexdigest()[:12]
    listed = {"version": version, "parts": [*described.values()], "others": [*others]}
    listed["stallSeconds"] = settings.fixed()["stallSeconds"]
    made[reading.PREVIEW] = reading.preview(host)
    made["index.html"] = html.replace(
        b"</body>", f'{_MARK} value="{version}"></data></body>'.encode()
    )
    made["rosacea-offline.js"] = f"const EXPORT = {json.dumps(listed)};\n\n{script}".encode()
    return made


def write(folder: Path, made: dict[str, bytes]) -> None:
    """Replace an earlier export, and leave every other file alone."""
    index = folder / "index.html"
    if index.is_file() and _MARK.encode() not in index.read_bytes():
        raise RosaceaError(
            f"{index} is not from an exported site. Move it, or choose another folder."
        )
    files.write_folder(folder, made)
    for file in folder.iterdir():
        if _OUR_PART.fullmatch(file.name) and file.name not in made:
            file.unlink()


def _manifest(host: Branding) -> bytes:
    words = languages.language(host.first_language).words
    icons = [
        {"src": f"rosacea-{side}.png", "sizes": f"{side}x{side}", "purpose": "any maskable"}
        for side in ICON_SIDES
    ]
    manifest = {
        "name": host.name.get(host.first_language, words.APP_NAME),
        "description": f"{words.INTRO} {words.NO_DIAGNOSIS}",
        "start_url": "index.html",
        "display": "standalone",
        "background_color": host.light["paper"],
        "theme_color": host.light["paper"],
        "icons": icons,
    }
    return json.dumps(manifest, indent=2).encode()
