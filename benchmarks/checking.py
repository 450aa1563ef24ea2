"""Judging photos: through the API, the ONNX file and the command."""

import io
import statistics
from functools import partial

import numpy as np
import pillow_heif
from PIL import Image

import rosacea
from benchmarks.harness import Bench, command, median, saved
from benchmarks.results import say
from rosacea.core.paths import EXAMPLES
from rosacea.modelfile import stored
from rosacea.photos import align, decoding


def photos(bench: Bench) -> None:
    """One photo on one thread. Each is a real selfie, enlarged, with noise added."""
    pillow_heif.options.DECODE_THREADS = 1
    small = [saved(bench.selfie(1, number)) for number in range(13)]
    ours = statistics.median(median(partial(_judge, each)) for each in small)
    say("API, 1 MP JPEG, bytes to outcome", f"{ours * 1e3:.0f} ms")
    crop = align.deepface()
    deepface = median(lambda: crop(decoding.decode(small[0]), 512), 5)
    peer = deepface + bench.reference["photo_s"]
    say(
        "  DeepFace, then the direct scoring",
        f"{deepface * 1e3:.0f} + {bench.reference['photo_s'] * 1e3:.0f} ms: {peer / ours:.1f}x",
    )
    sideways = saved(bench.selfie(1).rotate(90, expand=True))
    say(
        "API, 1 MP JPEG, face on its side",
        f"{median(lambda: _judge(sideways)) * 1e3:.0f} ms",
    )

    large = bench.selfie(12.2)
    p3 = {
        "icc_profile": Image.open(bench.data / "formats/iphone_p3_gainmap.jpg").info["icc_profile"]
    }
    exif = Image.Exif()
    exif[0x0112] = 6
    files = {
        "JPEG": saved(large),
        "JPEG, Display P3, rotated": saved(large.rotate(90, expand=True), exif=exif, **p3),
        "progressive JPEG": saved(large, progressive=True),
        "PNG": saved(large, "PNG", compress_level=1),
        "PNG with alpha": saved(large.convert("RGBA"), "PNG", compress_level=1),
        "HEIC, Display P3": saved(
            large, "HEIF", quality=50, enc_params={"preset": "ultrafast"}, **p3
        ),
        "AVIF": saved(large, "AVIF", quality=60, speed=10),
        "WebP": saved(large, "WEBP", method=0),
        "TIFF": saved(large, "TIFF", quality=None),
        "BMP": saved(large, "BMP"),
    }
    for name, content in files.items():
        whole, decoder = (median(partial(work, content), 5) for work in (_judge, _decode))
        say(
            f"API, 12 MP {name}",
            f"{whole * 1e3:.0f} ms (its decoder alone: {decoder * 1e3:.0f} ms)",
        )
    far = Image.new("RGB", large.size, "grey")
    far.paste(bench.selfie(0.25), (900, 1200))
    content = saved(far)
    say("API, 12 MP JPEG, small face", f"{median(partial(_judge, content), 5) * 1e3:.0f} ms")
    huge = saved(large.resize((12240, 16320), Image.Resampling.NEAREST))
    say("API, 200 MP JPEG", f"{median(lambda: _judge(huge), 3) * 1e3:.0f} ms")

    for megapixels in (1, 12.2):
        run = partial(stored.shipped().run, np.asarray(bench.selfie(megapixels)))
        say(f"ONNX file, {megapixels:.0f} MP of pixels", f"{median(run) * 1e3:.0f} ms")


def commands(bench: Bench) -> None:
    """`check` and `export`, each in a new process."""
    say(
        "check, one photo, cold",
        f"{median(lambda: command('check', EXAMPLES / 'red.jpg'), 5):.2f} s",
    )
    for folder in ("open/portraits", "dev", "paper/train"):
        seconds, _, out = command("check", bench.data / folder, "--json")
        each = seconds / len(out.splitlines())
        say(
            f"check, {len(out.splitlines())} photos ({folder}), cold",
            f"{each * 1e3:.1f} ms a photo: "
            f"{bench.reference['photo_s'] / each:.1f}x the direct scoring",
        )
    for name in ("model.onnx", "page.html"):
        seconds = median(partial(command, "export", bench.scratch / name), 1)
        say(
            f"export {name}",
            f"{seconds:.1f} s, {(bench.scratch / name).stat().st_size / 1e6:.1f} MB",
        )


def _judge(content: bytes) -> None:
    """A refusal is quick, and must not pass for a time."""
    if (result := rosacea.check(content)).outcome == rosacea.Outcome.UNUSABLE:
        raise RuntimeError(f"A photo of the benchmark is refused: {result.reason}")


def _decode(content: bytes) -> None:
    Image.open(io.BytesIO(content)).load()
