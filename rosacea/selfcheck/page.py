"""The one public page. The app serves it, and an export carries it with the model inside."""

import base64
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from rosacea.core.errors import RosaceaError
from rosacea.core.paths import EXAMPLES, ILLUSTRATIONS, MODELS
from rosacea.modelfile import sealing, stored
from rosacea.modelfile.model import FRAMING, Model
from rosacea.selfcheck import languages, markup, reading, settings, wording
from rosacea.selfcheck.branding import Branding

SCRIPTS = Path(__file__).with_name("scripts")
ENTRY = 'import "main";'
PICTURES = {"signs": ILLUSTRATIONS / "signs.webp"} | {
    name: EXAMPLES / f"{name}.jpg" for name in wording.EXAMPLES
}
"""They follow the page, so that its first screen need not wait for them."""


def pictures() -> dict[str, bytes]:
    return {name: file.read_bytes() for name, file in PICTURES.items()}


def require_screening(model: Model) -> None:
    if not model.is_screening:
        raise RosaceaError(f"Only a screening model becomes a page for the public. {FRAMING}")


def render(
    model: Model,
    host: Branding,
    place: str,
    parts: Mapping[str, Mapping[str, Any]],
    pieces: Sequence[tuple[str, str]] = (),
    site: bool = False,
) -> bytes:
    """Write the page.

    Parameters
    ----------
    model : a screening model
    host : the name, colours and local advice to show
    place : {"local", "hosted", "device"}
        Where a photo is judged.
    parts : mapping
        For each large part, such as an example, its `size` and its `address` or count of `pieces`.
    pieces : sequence of (part, base64 text)
        The parts themselves, for a page that carries them.
    site : whether a manifest and a service worker lie beside it
    """
    on_server, card, content = place != "device", model.full_card(), model.to_onnx()
    import_map = _import_map(
        judge="judge_on_server" if on_server else "judge_on_device",
        parts="parts_in_page" if pieces else "parts_in_files",
        send="send_by_parent" if pieces else "send_by_request",
    )
    licences = (markup.TEMPLATES / "notices.txt", MODELS / "networks" / "LICENSE")
    # A site's other languages are among its parts.
    codes = [host.first_language] if site else languages.codes()
    addressing = _lean(script("site_address"))
    page = markup.environment(host.first_language).get_template("page.html")
    return page.render(
        reading.HELPERS,
        card=card,
        host=host,
        site=site,
        addressing=addressing,
        faces=base64.b64encode((ILLUSTRATIONS / "faces.webp").read_bytes()).decode(),
        bodies={code: body(model, host, code, place, site, bool(pieces)) for code in codes},
        model_card=markup.from_markdown(sealing.metadata(content)["model_card"], links=False),
        notices="" if on_server else "\n".join(f.read_text(encoding="utf-8") for f in licences),
        settings={
            "classes": card.classes,
            "regions": card.regions,
            **settings.fixed(),
            "model": hashlib.sha256(content).hexdigest()[:12],
            "parts": parts,
            "site": site,
            "languages": [host.first_language, *languages.codes()],
            "hostLanguage": host.language,
            "worker": "" if on_server else script("worker_for_model"),
        },
        import_map=import_map,
        entry=ENTRY,
        pieces=pieces,
        policy=_policy([import_map, ENTRY, addressing], "'none'" if pieces else "'self'"),
    ).encode()


def body(
    model: Model, host: Branding, code: str, place: str, site: bool, whole: bool = False
) -> Markup:
    """All that a visitor sees, in one language. A page that is `whole` carries its own parts."""
    made = (
        markup.environment(code)
        .get_template("body.html")
        .render(
            reading.HELPERS,
            card=model.full_card(),
            host=host,
            shipped=stored.is_shipped(model),
            place=place,
            site=site,
            on_server=place != "device",
            has_menu_above=whole,
        )
    )
    return Markup(re.sub(r"\n +", "\n", made))


def script(name: str) -> str:
    return (SCRIPTS / f"{name}.js").read_text(encoding="utf-8")


def _lean(code: str) -> str:
    """Without its indents and its lines of comment, which a visitor would wait for."""
    return re.sub(r"^ *(//.*\n)?", "", code, flags=re.M)


def _import_map(**roles: str) -> str:
    """Each module as a data address, so that the page is one request and needs no build step.

    A file named `ROLE_...` is one way to play that role, and is included only if it is chosen.
    """
    plain = {file.stem: file.stem for file in sorted(SCRIPTS.glob("*.js"))}
    names = {
        name: name for name in plain if name.split("_")[0] not in (*roles, "worker", "site")
    } | roles
    imports = {
        name: "data:text/javascript," + quote(_lean(script(file)), safe=" ()[]{}=,;:.'$&|!*+/`")
        for name, file in names.items()
    }
    return json.dumps({"imports": imports})


def _policy(scripts: Sequence[str], own_files: str) -> str:
    """No source but the page itself. data: and blob: are its own modules and worker."""
    digests = (base64.b64encode(hashlib.sha256(each.encode()).digest()) for each in scripts)
    allowed = " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
    also = own_files.removeprefix("'none'")
    return (
        f"default-src 'none'; connect-src {own_files}; form-action 'none'; base-uri 'none'; "
        f"script-src {allowed} {also} data: 'wasm-unsafe-eval'; style-src 'unsafe-inline'; "
        f"worker-src blob: data: {also}; img-src data: blob: {also}; manifest-src {own_files}"
    )
