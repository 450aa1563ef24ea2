"""The offline page: one HTML file with the model, its runtime and every word in it."""

import base64
import gzip
import hashlib
from typing import Any

import onnx

from rosacea.core.errors import RosaceaError
from rosacea.core.paths import EXAMPLES, MODELS
from rosacea.core.results import Outcome, Reason
from rosacea.modelfile import sealing, stored
from rosacea.modelfile.model import FRAMING, Model
from rosacea.photos import decoding, opening
from rosacea.selfcheck import advice, markup, web_runtime, wording


def page(model: Model) -> bytes:
    if not model.is_screening:
        raise RosaceaError(f"Only a screening model becomes a page for the public. {FRAMING}")
    graph = sealing.for_the_public(model.to_onnx(), model.full_card())
    packed = {**web_runtime.gzipped(), "model": gzip.compress(graph, 6, mtime=0)}
    script = markup.asset("offline.js") + markup.asset("summary.js")
    # Every source is the file itself. blob: is the runtime's script, once it is unpacked.
    policy = (
        "default-src 'none'; connect-src 'none'; form-action 'none'; base-uri 'none'; "
        f"script-src 'sha256-{_base64(hashlib.sha256(script.encode()).digest())}' blob: "
        "'wasm-unsafe-eval'; style-src 'unsafe-inline'; img-src data:"
    )
    cards = [(outcome, Reason.NONE) for outcome in Outcome] + [
        (reason.outcome, reason) for reason in wording.REASONS
    ]
    metadata = {each.key: each.value for each in onnx.load_model_from_string(graph).metadata_props}
    licences = (markup.TEMPLATES / "notices.txt", MODELS / "networks" / "LICENSE")
    return (
        markup.environment()
        .get_template("offline.html")
        .render(
            card=model.full_card(),
            shipped=stored.is_shipped(model),
            model_card=metadata.get("model_card", ""),
            notices="\n".join(file.read_text(encoding="utf-8") for file in licences),
            cards=cards,
            examples={
                name: _base64((EXAMPLES / f"{name}.jpg").read_bytes()) for name in wording.EXAMPLES
            },
            settings=_settings(),
            packed={name: _base64(content) for name, content in packed.items()},
            script=script,
            policy=policy,
        )
        .encode()
    )


def _settings() -> dict[str, Any]:
    """The limits, and the advice for each outcome and set of ticks: the page holds no rule."""
    ticks = [
        [name for bit, name in enumerate(advice.QUESTIONS) if number >> bit & 1]
        for number in range(2 ** len(advice.QUESTIONS))
    ]
    distinct: dict[tuple[str, ...], int] = {}
    lookup = {
        "none" if outcome is None else str(outcome.value): [
            distinct.setdefault(
                tuple(rule.name for rule in advice.advise(outcome, ticked)), len(distinct)
            )
            for ticked in ticks
        ]
        for outcome in (None, *Outcome)
    }
    unusable = Outcome.UNUSABLE.value
    return {
        "maxSide": decoding.MAX_SIDE,
        "maxBytes": opening.MAX_BYTES,
        "unusable": unusable,
        "emptyCard": f"outcome-{unusable}-{Reason.EMPTY_FILE.value}",
        "largeCard": f"outcome-{unusable}-{Reason.FILE_TOO_LARGE.value}",
        "advice": list(distinct),
        "lookup": lookup,
    }


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
