"""A hosted demo under load, on loopback."""

import socket
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

import numpy as np
import psutil
import requests
from PIL import Image

import rosacea
from benchmarks.harness import Bench, peak_memory, saved
from benchmarks.results import say
from tests import serving

VISITORS = 50


def visit(url: str, content: bytes, pictures: str = "face,region_map") -> float | str:
    """Ask for what the page asks for. Return the score, or why there is none."""
    with requests.Session() as http:
        http.get(url)
        reply = http.post(f"{url}/api/check?pictures={pictures}", content)
    return reply.json().get("score") or reply.json().get("reason") or "turned away"


def load(bench: Bench) -> None:
    """A hosted demo on loopback. Each visitor fetches the page and posts a photo."""
    selfies = [saved(bench.selfie(12.2, n % 13), quality=92 - n // 13) for n in range(VISITORS)]
    with (
        serving.serving(serving.HOSTED, bench.scratch) as server,
        ThreadPoolExecutor(200) as pool,
    ):
        server.settle()

        def timed(content: bytes) -> tuple[float, float | str]:
            start = time.perf_counter()
            shown = visit(server.url, content)
            return time.perf_counter() - start, shown

        with peak_memory(server.pid) as peak:
            seconds, shown = zip(*pool.map(timed, selfies), strict=True)
        own = sum(
            score == rosacea.check(each).score for score, each in zip(shown, selfies, strict=True)
        )
        say(
            f"{VISITORS} visitors at once, 12 MP each ({len(selfies[0]) / 1e6:.1f} MB)",
            f"{own} got their own result; 95% within {np.quantile(seconds, 0.95):.1f} s; "
            f"peak {peak[0]:.0f} MB",
        )

        sizes = []
        with peak_memory(server.pid) as peak:
            for number in range(1, 501):
                visit(server.url, selfies[number % VISITORS])
                if number % 100 == 0:
                    sizes.append(f"{psutil.Process(server.pid).memory_info().rss >> 20}")
        say("500 visits in a row", f"peak {peak[0]:.0f} MB; after each 100: {', '.join(sizes)} MB")

        large = bench.selfie(24.9)
        at_limits = {
            "75 MB BMP": saved(large, "BMP"),
            "25 MP WebP": saved(large, "WEBP", method=0),
            "51 MP progressive JPEG": saved(bench.selfie(50.9), progressive=True, subsampling=0),
            "51 MP HEIC": saved(
                bench.selfie(50.9), "HEIF", quality=30, enc_params={"preset": "ultrafast"}
            ),
            "200 MP JPEG": saved(
                large.resize((12240, 16320), Image.Resampling.BILINEAR), quality=97
            ),
        }
        for name, content in at_limits.items():
            with peak_memory(server.pid) as peak:
                results = list(pool.map(partial(visit, server.url), [content] * 6))
            kinds = Counter(each if isinstance(each, str) else "judged" for each in results)
            say(
                f"6 at once: {name} ({len(content) >> 20} MiB)",
                f"peak {peak[0]:.0f} MB; {dict(kinds)}",
            )

        mixed = [*at_limits.values(), *[*at_limits.values()][1:4], *selfies, *selfies[:8]]
        with peak_memory(server.pid) as peak:
            results = list(pool.map(partial(visit, server.url, pictures="face,photo"), mixed))
        kinds = Counter(each if isinstance(each, str) else "judged" for each in results)
        say("66 at once with previews, 8 near the limits", f"peak {peak[0]:.0f} MB; {dict(kinds)}")

        enough = threading.Event()
        with peak_memory(server.pid) as peak:
            for _ in range(100):
                pool.submit(_trickle, server.url, enough)
            for after in (30, 60, 90):
                time.sleep(30)
                took, score = timed(selfies[0])
                answer = score if isinstance(score, str) else "judged"
                say(
                    f"a photo after {after} s of 100 senders at 20 kB/s",
                    f"{answer} in {took:.1f} s",
                )
        enough.set()
        say("those senders, for 90 s", f"peak {peak[0]:.0f} MB")


def _trickle(url: str, enough: threading.Event) -> None:
    address = urlsplit(url)
    with suppress(OSError), socket.create_connection((address.hostname, address.port)) as link:
        link.sendall(b"POST /api/check HTTP/1.1\r\nHost: a\r\nContent-Length: 5000000\r\n\r\n")
        while not enough.wait(0.5):
            link.sendall(bytes(10_000))
