"""Judges visitors' photos in turn, within the server's memory, for `POST api/check`."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import numpy as np
from starlette.background import BackgroundTask
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from rosacea.app.hosting import guard, receiving
from rosacea.app.hosting.memory import MB, Busy, trim
from rosacea.app.launch import public_model
from rosacea.core.results import Reason, Result
from rosacea.core.workspace import Workspace, cores
from rosacea.modelfile.model import Model
from rosacea.modelfile.stored import StoredModel
from rosacea.photos import encoding, opening
from rosacea.photos.decoding import Original
from rosacea.selfcheck.settings import PREVIEW_SIDE

SMALL = 20 * MB
"""A photo that decodes in this much fits in the memory that the budget keeps spare."""

# Large photos have a queue of their own, so that ordinary ones never wait behind them for room.
_small = ThreadPoolExecutor(min(cores(), 2))
# One that waits for room lets others pass, since they hold some of it.
_large = ThreadPoolExecutor(4)


class Checked(NamedTuple):
    result: Result
    preview: np.ndarray | None = None
    """The whole photo, upright and small."""
    closer_look: list[float] | None = None
    """The graph's output of that name, for a sender who reduces the photo."""


def submit(
    model: Model, content: bytes, with_preview: bool = False, reduced: bool = False
) -> Future[Checked]:
    """Queue a photo. The future raises `Busy` if no memory came free to decode it.

    A photo that its sender has `reduced` is run once, at the size that it has.
    """
    need, budget = opening.memory_to_decode(content), guard.install()

    def to_look_closer(size: float) -> AbstractContextManager[None]:
        if size > guard.limits().checking_memory:
            raise opening.PhotoError(Reason.FACE_TOO_SMALL)
        return budget.reserved(size)

    def whole(photo: Original) -> Checked:
        return Checked(model.check_original(photo, Workspace(reserved=to_look_closer)))

    def once(photo: Original) -> Checked:
        assert isinstance(model, StoredModel)
        with to_look_closer(photo.memory(1)) if photo.reduction() > 1 else nullcontext():
            out = model.run(photo.pixels(1))
        closer_look = out["closer_look"].tolist() if "closer_look" in out else None
        return Checked(model.result_of(out), closer_look=closer_look)

    def check() -> Checked:
        try:
            with budget.reserved(need, patience=20) if need > SMALL else nullcontext():
                photo = Original(content)
                checked = once(photo) if reduced else whole(photo)
                return checked._replace(
                    preview=photo.within(PREVIEW_SIDE) if with_preview else None
                )
        except opening.PhotoError as error:
            return Checked(Result.unusable(error.reason))

    return (_large if need > SMALL else _small).submit(check)


PICTURES = ("face", "region_map", "photo")
SPARE = 80 * MB
"""Bodies leave this much memory free, so that those which have arrived can be judged."""


async def check(request: Request) -> Response:
    if not _wanted(request.query_params) <= set(PICTURES):
        return _reply({"error": f"pictures may name only {', '.join(PICTURES)}."}, 400)
    if request.headers.get("content-type", "").startswith("multipart/"):
        return _reply({"error": "Send the photo itself as the body, not as a form."}, 415)
    try:
        content, query = await _body(request), request.query_params
        queued = await asyncio.to_thread(_submit_as_asked, content, query)
        return _reply(_described(await asyncio.wrap_future(queued), query))
    except receiving.TooLarge:
        return _reply(Result.unusable(Reason.FILE_TOO_LARGE).to_dict(), 413)
    except Busy as error:
        return _reply({"error": str(error)}, 503, {"Retry-After": "10"})
    except TimeoutError, ClientDisconnect:
        return _reply({"error": "The photo stopped arriving."}, 408)


def reply_to(content: bytes, query: Mapping[str, str]) -> tuple[int, dict[str, Any]]:
    """The status and the answer of `check`, for a photo that came another way."""
    try:
        return 200, _described(_submit_as_asked(content, query).result(), query)
    except Busy as error:
        return 503, {"error": str(error)}


def _wanted(query: Mapping[str, str]) -> set[str]:
    return set(filter(None, query.get("pictures", "").split(",")))


def _submit_as_asked(content: bytes, query: Mapping[str, str]) -> Future[Checked]:
    return submit(public_model(), content, "photo" in _wanted(query), query.get("reduced") == "1")


def _described(checked: Checked, query: Mapping[str, str]) -> dict[str, Any]:
    (result, preview, closer_look), wanted = checked, _wanted(query)
    faces = (result.face.aligned, result.face.region_map) if result.face else (None, None)
    made = zip(PICTURES, (*faces, preview), strict=True)
    pictures = {k: encoding.data_uri(v) for k, v in made if k in wanted and v is not None}
    more = {"pictures": pictures if wanted else None, "closer_look": closer_look}
    return result.to_dict() | {k: v for k, v in more.items() if v is not None}


async def _body(request: Request) -> bytes:
    size = int(request.headers.get("content-length", opening.MAX_BYTES))
    if size > opening.MAX_BYTES:
        raise receiving.TooLarge("The photo is over the limit.")
    return await receiving.body(request, size, guard.install(), SPARE)


def _reply(
    content: dict[str, Any], status: int = 200, headers: dict[str, str] | None = None
) -> Response:
    headers = {"Cache-Control": "no-store", **(headers or {})}
    return JSONResponse(content, status, headers, background=BackgroundTask(trim))
