"""Sets the server up once: its memory budget, and two gaps in Streamlit."""

from functools import cache

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import net_util

from rosacea.app.hosting.limits import HOSTED, LOCAL, Limits
from rosacea.app.hosting.memory import Budget, return_memory_early
from rosacea.app.launch import Launch
from rosacea.core import runtime
from rosacea.modelfile import stored


def limits() -> Limits:
    return LOCAL if Launch.current().on_loopback else HOSTED


@cache
def install() -> Budget:
    """Return the server's memory budget. The first call is made before it takes any request."""
    hosted = limits() is HOSTED
    # A hosted server needs that room to decode the largest phone photos.
    runtime.keep_memory = not hosted
    if hosted:
        return_memory_early()
    stored.shipped()
    # Streamlit asks an outside service for its address when a foreign origin connects, and has
    # no setting against it.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    return Budget(limits().process_memory)


def without_streamlit_uploads(app: ASGIApp) -> ASGIApp:
    """That route would take any number of files before a page could look at them."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        closed = "/_stcore/upload_file" in scope.get("path", "")
        await (Response(status_code=404) if closed else app)(scope, receive, send)

    return guarded
