"""What the server does besides Streamlit: the public page, its route, and uploads."""

import asyncio
import gzip
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.routing import Route

from rosacea.app import checking
from rosacea.app.hosting import guard
from rosacea.app.lab import store
from rosacea.app.launch import Launch, host, is_local, public_model
from rosacea.selfcheck import page, wording


def routes() -> list[Route]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Route(f"{base}/", _public_page),
        Route(f"{base}/api/check", checking.check, methods=["POST"]),
        Route(f"{base}/api/upload", _upload, methods=["POST"]),
        *(Route(f"{base}/pictures/{file.name}", _picture) for file in page.PICTURES.values()),
        *(Route(f"{base}/{view}", _to_view) for view in (*wording.TABS, "how_it_works")),
    ]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """Get ready before the first visitor, and stop here if the model does not open."""
    guard.install()
    public_model().check(page.PICTURES["clear"])
    local = Launch.current().on_loopback
    _gzipped_page("local" if local else "hosted")
    if local and not st.get_option("server.headless"):
        address = f"http://localhost:{st.get_option('server.port')}"
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    sweeping = asyncio.create_task(store.keep_sweeping())
    yield
    sweeping.cancel()


def _public_page(request: Request) -> Response:
    content = _gzipped_page("local" if is_local(request.headers) else "hosted")
    headers = {"Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(content, 200, headers | {"Content-Encoding": "gzip"}, "text/html")
    return Response(gzip.decompress(content), 200, headers, "text/html")


async def _upload(request: Request) -> Response:
    from rosacea.app.lab import uploads  # Only a researcher needs all that it imports.

    return await uploads.upload(request)


def _picture(request: Request) -> Response:
    return FileResponse(page.PICTURES[Path(request.url.path).stem])


def _to_view(request: Request) -> Response:
    """An article's own address. It is relative, since a proxy may have taken a prefix off."""
    return RedirectResponse(f"./#{Path(request.url.path).name}")


@cache
def _gzipped_page(place: str) -> bytes:
    parts = {
        name: {"size": file.stat().st_size, "address": f"pictures/{file.name}"}
        for name, file in page.PICTURES.items()
    }
    return gzip.compress(page.render(public_model(), host(), place, parts))
