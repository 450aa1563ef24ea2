"""The page as a static site: it installs to a home screen, and opens with no network."""

import base64
import hashlib
import json
import re
from pathlib import Path

from rosacea.core import files
from rosacea.core.errors import RosaceaError
from rosacea.modelfile.model import Model
from rosacea.selfcheck import exporting, languages, logos, page
from rosacea.selfcheck.branding import Branding

ICON_SIDES = (192, 512)
_OUR_PART = re.compile(r"rosacea-[\w-]+-[0-9a-f]{12}\.bin")
_MARK = '<data id="rosacea-export"'


def contents(model: Model, host: Branding) -> dict[str, bytes]:
    """The files by name, in the order in which they should appear on a server."""
    made, described = {}, {}
    for name, content in exporting.parts(model).items():
        # The name changes with the content, so that no cache can serve an old part to a new page.
        file = f"rosacea-{name}-{hashlib.sha256(content).hexdigest()[:12]}.bin"
        made[file], described[name] = content, {"size": len(content), "address": file}
    integrity = {file: _integrity(content) for file, content in made.items()}
    for side in ICON_SIDES:
        made[f"rosacea-{side}.png"] = logos.icon(host.logo, host.light["accent"], side)
    made["rosacea.webmanifest"] = _manifest(host)

    html = page.render(model, host, "device", described, site=True)
    script = page.script("worker_for_offline")
    version = hashlib.sha256(b"".join([*made.values(), html, script.encode()])).hexdigest()[:12]
    listed = {"version": version, "files": dict.fromkeys(made, "") | integrity}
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
    words = languages.language(languages.SOURCE).words
    name = host.name.get(languages.SOURCE, words.APP_NAME)
    icons = [
        {"src": f"rosacea-{side}.png", "sizes": f"{side}x{side}", "purpose": "any maskable"}
        for side in ICON_SIDES
    ]
    manifest = {
        "name": name,
        "description": f"{words.INTRO} {words.NO_DIAGNOSIS}",
        "start_url": ".",
        "display": "standalone",
        "background_color": host.light["paper"],
        "theme_color": host.light["paper"],
        "icons": icons,
    }
    return json.dumps(manifest, indent=2).encode()


def _integrity(content: bytes) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}"
