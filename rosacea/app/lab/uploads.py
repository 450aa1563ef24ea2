"""`POST api/upload`: one file of an upload from the researcher page, straight into its lab."""

from collections.abc import Mapping

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from rosacea.app import checking
from rosacea.app.hosting import guard, receiving
from rosacea.app.hosting.limits import Limits
from rosacea.app.hosting.memory import MB, Busy
from rosacea.app.lab import running, store
from rosacea.app.lab.state import FOR_THE_PUBLIC, JOB, Lab, Upload
from rosacea.core.errors import RosaceaError

KINDS = ("data", "model", "run", "photo")
SPARE = FOR_THE_PUBLIC + JOB
"""An upload leaves room for the job that will read it."""


async def upload(request: Request) -> Response:
    """The reply's text is the sentence to show. After a 408, the browser sends the file again."""
    if not (lab := store.labs().with_key(request.query_params.get("lab", ""))):
        return PlainTextResponse("This page's work is no longer on the server. Reload it.", 403)
    asked = request.query_params
    try:
        announced = Upload(asked["upload"], asked["kind"], int(asked["count"]), int(asked["size"]))
        file, size = asked["file"], int(request.headers["content-length"])
        _require_within(announced, lab.limits)
        if "ask" in asked:
            return Response(status_code=204)
        if not lab.upload or lab.upload.name != announced.name:
            lab.upload = announced
        await _receive(request, lab, lab.upload, file, size, asked)
    except TimeoutError, ClientDisconnect:
        return PlainTextResponse("The file stopped arriving.", 408)
    except RosaceaError as error:
        lab.upload = None
        return PlainTextResponse(error.for_page, 503 if isinstance(error, Busy) else 413)
    except KeyError, ValueError:
        return PlainTextResponse("This is no upload from the researcher page.", 400)
    return Response(status_code=204)


def _require_within(upload: Upload, limits: Limits) -> None:
    if upload.kind not in KINDS or upload.count < 1 or upload.size < 0:
        raise RosaceaError("This is no upload from the researcher page.")
    if upload.count > limits.files.files:
        raise RosaceaError(
            f"That is {upload.count:,} files, and the limit here is {limits.files.files:,}."
        )
    if upload.size > limits.upload_bytes:
        raise RosaceaError(
            f"That is {upload.size / MB:,.0f} MB, and the limit here is "
            f"{limits.upload_bytes / MB:,.0f} MB. Use fewer or smaller photos, "
            "or open the folder on your own computer with rosacea app --data."
        )


async def _receive(
    request: Request, lab: Lab, upload: Upload, file: str, size: int, asked: Mapping[str, str]
) -> None:
    def require_fit() -> None:
        # A file that is sent again takes its own place.
        others = [len(content) for name, content in upload.files.items() if name != file]
        if len(others) >= upload.count or sum(others) + size > upload.size:
            raise receiving.TooLarge("More was sent than was announced.")

    if upload.delivered:
        return
    require_fit()
    content = await receiving.body(request, size, guard.install(), SPARE)
    require_fit()
    upload.files[file] = content
    if len(upload.files) == upload.count and lab.upload is upload:
        files, upload.files, upload.delivered = dict(sorted(upload.files.items())), {}, True
        _deliver(lab, upload.kind, files, asked.get("about", ""))


def _deliver(lab: Lab, kind: str, files: dict[str, bytes], about: str) -> None:
    """`about` is the data set to replay a run on, or the run to try a photo with."""
    name, content = next(iter(files.items()))

    def try_photo(workspace: object) -> None:
        if lab_run := lab.runs.get(int(about)):
            result = checking.submit(lab_run.run.model, content).result().result
            lab.last = lab.last | {"photo": (int(about), result)}

    if kind == "data":
        running.read_upload(lab, files)
    elif kind == "model":
        running.read_model(lab, name, content)
    elif kind == "run":
        running.repeat(lab, about, name, content)
    else:
        lab.start(f"Checking {name}", try_photo)
