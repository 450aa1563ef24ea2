"""Clocks, inputs and peers for the benchmarks."""

import io
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
from PIL import Image, ImageOps

from benchmarks.results import say
from rosacea import Workspace
from rosacea.datasets.synthetic import changes
from rosacea.photos import decoding, encoding
from tests.serving import peak_memory

pillow_heif.register_heif_opener()


@dataclass
class Bench:
    data: Path
    reference_script: Path
    scratch: Path

    @cached_property
    def reference(self) -> dict[str, float]:
        """The direct implementation's own figures on the paper's data, from this same run."""
        seconds, _, out = command(str(self.reference_script), self.data / "paper", module=False)
        figures = {**json.loads(out), "total_s": seconds}
        figures["photo_s"] = figures["score_test_s"] / 200
        say(
            "direct implementation",
            "{total_s:.1f} s: {train_s:.1f} s to train, "
            "{photo_s:.3f} s a photo, {peak_mb:.0f} MB".format(**figures),
        )
        return figures

    def selfie(self, megapixels: float, number: int = 0) -> Image.Image:
        """A real selfie at this size, with sensor noise so that it compresses like one."""
        height = round((megapixels * 1e6 * 4 / 3) ** 0.5)
        source = sorted(self.data.glob("dev/selfies/*front*"))[number]
        pixels = np.asarray(
            ImageOps.fit(Image.fromarray(decoding.decode(source)), (height * 3 // 4, height))
        )
        noise = np.random.default_rng(number).integers(0, 9, (*pixels.shape[:2], 1), np.uint8)
        return Image.fromarray(np.minimum(pixels, 247) + noise)

    def strangers(self, folder: Path, numbers: range) -> None:
        """Each is four everyday faces, bent and blended. Every fourth is labelled rosacea."""
        faces = [decoding.decode(file) for file in sorted(self.data.glob("open/fairface-more/*"))]

        def stranger(number: int) -> None:
            random = np.random.default_rng(number)
            bends = (changes.moved(*random.normal((0.9, 0, 0), (0.03, 0.015, 3))) for _ in range(4))
            blend = np.mean([bend(faces[random.integers(len(faces))]) for bend in bends], axis=0)
            file = folder / ("normal" if number % 4 else "rosacea") / f"{number}.jpg"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(encoding.encode(blend.astype(np.uint8)))

        list(Workspace().map("", stranger, numbers))


def saved(image: Image.Image, kind: str = "JPEG", **options: Any) -> bytes:
    stream = io.BytesIO()
    image.save(stream, kind, **{"quality": 92, **options})
    return stream.getvalue()


def once(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median(work: Callable[[], object], times: int = 9) -> float:
    """Seconds, after one run to warm up."""
    work()
    return statistics.median(once(work) for _ in range(times))


def command(*arguments: object, module: bool = True) -> tuple[float, float, str]:
    """Run `rosacea`, or a script, cold. Return its seconds, peak megabytes and output."""
    line = [sys.executable, *["-m", "rosacea"] * module, *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    with peak_memory(process.pid) as peak:
        out, err = process.communicate()
    if process.returncode > 1 or not out:
        raise RuntimeError(err)
    return time.perf_counter() - start, peak[0], out
