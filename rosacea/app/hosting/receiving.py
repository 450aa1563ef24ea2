"""Lets a request's body in only as fast as the server has memory for it."""

import asyncio
import io
import time

from starlette.requests import Request

from rosacea.app.hosting.memory import Budget, Busy
from rosacea.core.errors import RosaceaError

PATIENCE = 30
"""The seconds that a body may wait for room, and that its sender may stay silent."""


class TooLarge(RosaceaError):
    """The body is over the limit."""


async def body(request: Request, size: int, budget: Budget, spare: float) -> bytes:
    """Wait until there is room for `size` bytes, then read the body.

    Raises `Busy` if no room comes, `TooLarge` if more is sent, and `TimeoutError` on silence.
    """
    deadline = time.monotonic() + PATIENCE
    while not budget.take(size, spare):
        if time.monotonic() > deadline:
            raise Busy
        await asyncio.sleep(0.1)

    with io.BytesIO() as content:
        try:
            chunks = request.stream()
            while chunk := await asyncio.wait_for(anext(chunks), PATIENCE):
                if content.tell() + len(chunk) > size:
                    raise TooLarge("The upload is larger than it may be.")
                budget.give_back(content.write(chunk))
        finally:
            budget.give_back(size - content.tell())
        return content.getvalue()
