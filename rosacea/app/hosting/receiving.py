"""Lets a request's body in only as fast as the server has memory for it."""

import asyncio
import io
import time

from starlette.requests import Request

from rosacea.app.hosting.memory import MB, Budget, Busy
from rosacea.core.errors import RosaceaError

PATIENCE = 30
"""The seconds that a body may wait for room, and that its sender may stay silent."""
SLOWEST = 2_000
"""After its first `PATIENCE`, a body must have come at this many bytes a second."""
SMALL, QUICK = MB // 4, 200_000
"""Past `SMALL`, a body that comes at `QUICK` bytes a second gets room for all of it, so that such
bodies take turns. A slower one gets room only for what has come, and leaves `FOR_THE_QUICK`."""
FOR_THE_QUICK = 100 * MB
ORDINARY = 8 * MB
"""A larger body also leaves room for its own decoding. One of unknown size starts as this."""


class TooLarge(RosaceaError):
    """The body is over the limit."""


async def body(request: Request, size: int, budget: Budget, spare: float) -> bytes:
    """Read a body of at most `size` bytes, and leave `spare` bytes of memory free.

    Raises `Busy` if no room comes, `TooLarge` if more is sent, and `TimeoutError` on a trickle.
    """
    start, waited, reserved = time.monotonic(), 0.0, 0

    async def wait_for_memory(wanted: int, leaving: float) -> None:
        nonlocal waited
        while not budget.take(wanted, leaving):
            if (waited := waited + 0.1) > PATIENCE:
                raise Busy
            await asyncio.sleep(0.1)

    with io.BytesIO() as content:
        try:
            chunks = request.stream()
            while chunk := await asyncio.wait_for(anext(chunks), PATIENCE):
                total, age = content.tell() + len(chunk), time.monotonic() - start - waited
                if total > size:
                    raise TooLarge("The upload is larger than it may be.")
                if total < SLOWEST * (age - PATIENCE):
                    raise TimeoutError
                if total <= SMALL or total < QUICK * age:
                    budget.give_back(reserved)
                    reserved = 0
                    await wait_for_memory(len(chunk), spare + FOR_THE_QUICK * (total > SMALL))
                    reserved = len(chunk)
                elif reserved < len(chunk):
                    known = "content-length" in request.headers or total > ORDINARY
                    whole = size if known else ORDINARY
                    rest = whole - content.tell()
                    await wait_for_memory(rest - reserved, spare + 2 * whole * (whole > ORDINARY))
                    reserved = rest
                reserved -= content.write(chunk)
                budget.give_back(len(chunk))
        finally:
            budget.give_back(reserved)
        return content.getvalue()
