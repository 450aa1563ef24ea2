"""Bodies arrive at a server with 300 MB to spare, on a clock that the test moves."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from rosacea.app.hosting import receiving
from rosacea.app.hosting.memory import MB, Busy


class Server:
    """Its memory holds what is reserved, and what has arrived."""

    def __init__(self):
        self.reserved = self.arrived = self.now = 0

    def take(self, size, spare):
        fits = self.reserved + self.arrived + size + spare <= 300 * MB
        self.reserved += size * fits
        return fits

    def give_back(self, size):
        self.reserved -= size

    async def receive(self, size, chunk, seconds=0.0, length=True, then=None):
        async def stream():
            for _ in range(size // chunk):
                self.now += seconds
                yield bytes(chunk)
                self.arrived += chunk
                await asyncio.sleep(0)
            if then:
                await then
            yield b""

        request = SimpleNamespace(stream=stream, headers={"content-length": 1} if length else {})
        limit = 8 * MB if then else size if length else 80 * MB
        content = await receiving.body(request, limit, self, 80 * MB)
        self.arrived -= len(content)
        return len(content)


def run(coroutine):
    """On a thread of its own, since Playwright's loop may be running on this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


@pytest.fixture
def server(monkeypatch):
    made = Server()
    monkeypatch.setattr(receiving, "time", SimpleNamespace(monotonic=lambda: made.now))
    monkeypatch.setattr(receiving, "PATIENCE", 2)
    return made


def test_slow_senders_cannot_keep_an_ordinary_photo_out(server):
    async def beside_them():
        stuck = asyncio.Future()
        slow = [
            asyncio.create_task(server.receive(4 * MB, MB // 4, 0.05, then=stuck))
            for _ in range(100)
        ]
        await asyncio.sleep(0.3)
        assert 100 * MB < server.arrived < 150 * MB
        sizes = [await server.receive(6 * MB, MB, length=each) for each in (True, False)]
        for each in slow:
            each.cancel()
        await asyncio.gather(*slow, return_exceptions=True)
        return sizes

    assert run(beside_them()) == [6 * MB] * 2
    assert server.reserved == 0


def test_more_quick_bodies_than_fit_take_turns(server):
    async def together():
        return await asyncio.gather(*(server.receive(5 * MB, MB // 4) for _ in range(80)))

    assert run(together()) == [5 * MB] * 80


def test_a_trickle_ends_and_so_does_a_wait_for_room(server):
    with pytest.raises(TimeoutError):
        run(server.receive(MB, 100, seconds=1))
    assert server.now < 5
    server.arrived = 300 * MB
    with pytest.raises(Busy):
        run(server.receive(MB, MB))
    assert server.reserved == 0
