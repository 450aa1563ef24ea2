"""Small made-up inputs."""

import io
import struct
import zipfile
import zlib

import numpy as np
import pillow_heif
from PIL import Image, ImageCms

from rosacea import Workspace
from rosacea.datasets import loading, sources
from rosacea.datasets.dataset import Case, Dataset, Edit, digest
from rosacea.datasets.names import Choices
from rosacea.evaluation.study import Study, run
from rosacea.modelfile import stored
from rosacea.photos import colour

pillow_heif.register_heif_opener()

TO_XYZ = {
    "Display P3": [
        [0.51512, 0.29198, 0.15710],
        [0.24120, 0.69225, 0.06657],
        [-0.00105, 0.04189, 0.78407],
    ],
    "Adobe RGB": [
        [0.60974, 0.20528, 0.14919],
        [0.31111, 0.62567, 0.06322],
        [0.01947, 0.06087, 0.74457],
    ],
    "sRGB": [[0.43607, 0.38515, 0.14307], [0.22249, 0.71687, 0.06061], [0.01392, 0.09708, 0.71410]],
}

QUICK = {
    "PNG": {"compress_level": 1},
    "HEIF": {"enc_params": {"preset": "ultrafast"}},
    "AVIF": {"speed": 10},
    "WEBP": {"method": 0},
}


def saved(pixels, kind="PNG", mode=None, **options):
    image = (
        pixels if isinstance(pixels, Image.Image) else Image.fromarray(np.ascontiguousarray(pixels))
    )
    stream = io.BytesIO()
    (image.convert(mode) if mode else image).save(stream, kind, **QUICK.get(kind, {}) | options)
    return stream.getvalue()


def noise(seed, size=16):
    return np.random.default_rng(seed).integers(0, 256, (size, size, 3), np.uint8)


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def dataset(photos, labels, splits):
    cases = [
        Case(
            f"{n:04}", pixels, digest(pixels.tobytes()), int(label), split, digest(pixels.tobytes())
        )
        for n, (pixels, label, split) in enumerate(zip(photos, labels, splits, strict=True))
    ]
    return Dataset("made up", tuple(cases))


def in_space(pixels, name):
    """The same colours in another RGB space, and a profile for it: sRGB's with other primaries."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, column in zip((b"rXYZ", b"gXYZ", b"bXYZ"), np.transpose(TO_XYZ[name]), strict=True):
        [offset] = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(v * 65536) for v in column))
    light = colour.to_linear(pixels / 255) @ np.linalg.solve(TO_XYZ[name], TO_XYZ["sRGB"]).T
    return (colour.from_linear(light) * 255).round().astype(np.uint8), bytes(profile)


def oriented(pixels, orientation):
    """The pixels as a camera would store them under this EXIF orientation, and that EXIF."""
    turns = {1: 0, 2: 0, 3: 2, 4: 2, 5: 1, 6: 1, 7: 3, 8: 3}[orientation]
    turned = np.rot90(np.fliplr(pixels) if orientation in (2, 4, 5, 7) else pixels, turns)
    exif = Image.Exif()
    exif[0x0112] = orientation
    return turned, exif.tobytes()


def resized(pixels, width, height=None):
    return np.asarray(Image.fromarray(pixels).resize((width, height or width), Image.LANCZOS))


def grainy(pixels, spread):
    grain = np.random.default_rng(0).standard_normal(np.shape(pixels), np.float32)
    return (np.asarray(pixels) + spread * grain).clip(0, 255).astype(np.uint8)


def png_chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png(width, height, depth=8, rows=()):
    head = png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, 2, 0, 0, 0))
    body = zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    return b"\x89PNG\r\n\x1a\n" + head + png_chunk(b"IDAT", body) + png_chunk(b"IEND", b"")


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def upload(files, **classes):
    found = sources.of_uploads([("up.zip", zipped(files))], sources.FileLimits())
    return loaded(found, Choices(classes), "up")


def loaded(files, choices=None, name="a"):
    return loading.load(loading.Source(name, files), Workspace(), choices)


def edits(data, labels):
    """Edits from a new class number, or None, by file name."""
    digests = {case.name: case.digest for case in data.cases}
    return tuple(
        Edit(name, digests[name], None if label is None else data.classes[label])
        for name, label in labels.items()
    )


def edited(data, labels):
    return data.edited(edits(data, labels))


def ran(subject, data, workspace=None, **options):
    """A run on test, with val beside it."""
    return run(Study(subject, data, with_val=True, **options), workspace or Workspace())


def in_scene(face, width, size):
    """A white photo of this size with an off-centre face of this width, and the head alone."""
    head = resized(face, round(len(face) * width / np.ptp(stored.shipped().landmarks(face)[:, 0])))
    scene = Image.new("RGB", size, "white")
    scene.paste(Image.fromarray(head), (size[0] // 7, size[1] // 4))
    return np.asarray(scene), head
