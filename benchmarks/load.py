"""A hosted demo under load, on loopback."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import psutil
from PIL import Image

import rosacea
from benchmarks.harness import Bench, peak_memory, saved, say
from benchmarks.visitor import visit
from tests import serving


def load(bench: Bench) -> None:
    selfies = [saved(bench.selfie(12.2, n % 13), quality=92 - n // 13) for n in range(20)]
    with serving.serving(serving.HOSTED, bench.scratch) as server, ThreadPoolExecutor(20) as pool:
        visit(server.url, selfies[0])

        def timed(content: bytes) -> tuple[float, str]:
            start = time.perf_counter()
            shown = visit(server.url, content)
            return time.perf_counter() - start, shown

        seconds, shown = zip(*pool.map(timed, selfies), strict=True)
        expected = [
            f"{s.rosacea:+.3f}" if (s := rosacea.check(each).similarity) else "" for each in selfies
        ]
        own = sum(a == b for a, b in zip(shown, expected, strict=True))
        say(
            "20 visitors at once, 12 MP each",
            f"{own} got their own result; 95% within {np.quantile(seconds, 0.95):.1f} s",
        )

        sizes = []
        with peak_memory(server.pid) as peak:
            for number in range(1, 501):
                visit(server.url, selfies[number % 20])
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
            kinds = Counter("judged" if each[0] in "+-" else each for each in results)
            say(
                f"6 at once: {name} ({len(content) >> 20} MiB)",
                f"peak {peak[0]:.0f} MB; {dict(kinds)}",
            )
