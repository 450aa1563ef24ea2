"""`python -m tools.build.illustrations DATA` paints the signs of rosacea on composite faces.

Each face blends eight or more people of the London set (DeBruine and Jones 2017, CC BY 4.0).
Places and sizes are shares of the picture's side, and `Face.at` holds the landmarks.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy.ndimage import gaussian_filter, map_coordinates
from scipy.spatial import ConvexHull

from rosacea.anatomy import template
from rosacea.core.paths import MODELS
from rosacea.modelfile import stored
from rosacea.modelfile.card import FEWEST_PEOPLE
from rosacea.photos import decoding
from rosacea.photos.colour import relight
from tools.build.composites import bent

SIDE, TILE, PORTRAIT = 900, 240, (240, 320)
Y, X = np.indices((SIDE, SIDE), np.float32) / SIDE
BLOOD = {"light": (0.17, 0.85, 0.7), "medium": (0.2, 0.85, 0.66), "dark": (0.45, 1.05, 0.7)}
"""How inflamed skin absorbs red, green and blue: pink when light, dusky violet when dark."""
EYES = (
    [33, 246, 161, 160, 159, 158, 157, 173, 133, 155, 154, 153, 145, 144, 163, 7],
    [263, 466, 388, 387, 386, 385, 384, 398, 362, 382, 381, 380, 374, 373, 390, 249],
)
LIPS = [61, 40, 37, 0, 267, 270, 291, 321, 314, 17, 84, 91]
random = np.random.default_rng(0)


def blur(layer: np.ndarray, radius: float) -> np.ndarray:
    return gaussian_filter(layer.astype(np.float32), radius * SIDE, axes=(0, 1))


def noise(radius: float) -> np.ndarray:
    layer = blur(random.normal(size=X.shape), radius)
    return layer / layer.std()


def patch(centre: np.ndarray, wide: float, tall: float, edge: float = 1) -> np.ndarray:
    return np.exp(-((((X - centre[0]) / wide) ** 2 + ((Y - centre[1]) / tall) ** 2) ** edge))


def inside(corners: np.ndarray) -> np.ndarray:
    image = Image.new("F", (SIDE, SIDE))
    ImageDraw.Draw(image).polygon((corners * SIDE).ravel().tolist(), fill=1)
    return np.asarray(image)


def threads(starts: np.ndarray, angles: np.ndarray, length: float, width: float) -> np.ndarray:
    """Vessels that wander, fork and taper."""
    image = Image.new("F", (3 * SIDE, 3 * SIDE))
    tips = [(start, angle, 1.0) for start, angle in zip(starts, angles, strict=True)]
    while tips:
        start, angle, life = tips.pop()
        end = start + length / 30 * np.array([np.cos(angle), np.sin(angle)])
        line = (np.r_[start, end] * 3 * SIDE).tolist()
        depth = min(life, 8 * (1.03 - life)) ** 0.5
        ImageDraw.Draw(image).line(line, depth, round(3 * SIDE * width * (0.4 + life)))
        if life > 0.05:
            tips.append((end, angle + random.normal(0, 0.3), life - 1 / 30))
            if random.random() < 0.17:
                tips.append((end, angle + random.choice([-0.8, 0.8]), life * 0.7))
    return blur(np.asarray(image.reduce(3)), width / 2.2)


class Face:
    """A blend of `count` of the photos, bent to their mean shape."""

    def __init__(self, paths: list[Path], tone: str, count: int) -> None:
        if min(len(paths), count) < FEWEST_PEOPLE:
            raise ValueError(f"A composite needs at least {FEWEST_PEOPLE} people.")
        photos = [decoding.decode(path) for path in paths]
        found = [stored.shipped().run(photo)["landmarks"] for photo in photos]
        # Teeth blend cleanly only among smiles that show them: keep the most open mouths.
        kept = np.argsort([f[13, 1] - f[14, 1] for f in found])[:count]
        shape = np.mean([found[i] for i in kept], axis=0)
        shape = (shape - shape.mean(axis=0)) / shape.std(axis=0).mean()
        self.at = shape * 0.85 * template.points().std(axis=0).mean() + 0.5
        faces = [bent(photos[i], found[i], self.at, SIDE) for i in kept]
        mean = np.mean(faces, axis=0)
        # Hair and collars do not blend, so all but the face goes out of focus.
        focus = blur(inside(self.at[ConvexHull(self.at).vertices]), 0.005)[..., None]
        mean = focus * (2.1 * mean - 1.1 * blur(mean, 0.004)) + (1 - focus) * blur(mean, 0.025)
        grain = 1 + 0.014 * noise(0.0012)[..., None] * focus
        self.pixels = relight(mean.clip(0, 255).astype(np.uint8), 1.32 * grain)
        self.tone = tone

    def painted(self, blood: np.ndarray, height: np.ndarray | None = None) -> np.ndarray:
        """With more blood under the skin, and a relief that is lit from above."""
        gain = np.exp(-blood[..., None] * BLOOD[self.tone])
        if height is None:
            return relight(self.pixels, gain)
        down, right = np.gradient(height * SIDE)
        lit = np.tanh(down + 0.4 * right)[..., None]
        return relight(self.pixels, gain ** (1 - 0.8 * lit.clip(0)) * np.exp(lit * [0.6, 0.7, 0.7]))

    def skin(self) -> np.ndarray:
        eyes = sum(patch(self.at[eye].mean(axis=0), 0.105, 0.055, 1.5) for eye in EYES)
        return (1 - eyes - blur(inside(self.at[LIPS]), 0.008)).clip(0)

    def centre(self) -> np.ndarray:
        """Mottled colour on the cheeks and nose."""
        area = 0.8 * patch(self.at[5], 0.065, 0.08) + 0.3 * patch(self.at[9], 0.1, 0.07)
        for cheek, fold in self.at[[[50, 142], [280, 371]]]:
            inner = (cheek + 2 * fold) / 3
            area += 0.75 * patch(cheek, 0.09, 0.09) + 0.55 * patch(inner, 0.07, 0.07)
        mottle = 1 + 0.11 * noise(0.014) + 0.1 * noise(0.005) + 0.09 * noise(0.0018)
        return np.tanh(1.2 * area) * mottle * self.skin()


def redness(face: Face) -> Image.Image:
    return crop(face.painted(0.8 * face.centre()), face.at[5], 0.6)


def flushing(face: Face) -> Image.Image:
    area = patch(face.at[5], 0.38, 0.16, 1.5) + 0.55 * patch(face.at[9], 0.22, 0.1)
    return crop(face.painted(0.55 * area * face.skin()), face.at[5], 0.6)


def bumps(face: Face) -> Image.Image:
    centre = face.at[[50, 36]].mean(axis=0)
    places: list[np.ndarray] = []
    for place in random.uniform(centre - [0.07, 0.055], np.add(centre, [0.06, 0.085]), (22, 2)):
        if all(np.hypot(*(place - other)) > 0.023 for other in places):
            places.append(place)
    blood, height, heads = 0.45 * face.centre(), 0.00006 * noise(0.0015), np.zeros(X.shape)
    for number, place in enumerate([*places, face.at[220], face.at[198]]):
        size = 0.005 + 0.008 * 0.8**number
        bump = patch(place, *size * random.uniform(0.8, 1.2, 2))
        blood += (0.4 * bump + 0.3 * bump**0.25) * (1 + 0.15 * noise(0.003))
        height += 0.36 * size * bump
        heads += (number in (1, 3, 5)) * patch(place, 0.004, 0.004, 1.5)
    pixels = face.painted(blood, height)
    pus = 0.6 * face.pixels + [100, 95, 80]
    return crop(
        pixels + 0.7 * heads[..., None] * (pus - pixels), np.add(centre, [0.06, -0.02]), 0.34
    )


def vessels(face: Face) -> Image.Image:
    cheek = face.at[[100, 142, 36, 101, 118, 205, 50, 203]]
    lines = threads(cheek, random.normal(2.75, 0.35, 8), 0.09, 0.0016)
    lines += threads(face.at[[49, 209, 198]], random.normal(-0.5, 0.2, 3), 0.06, 0.0016)
    lines *= (0.8 + 0.2 * noise(0.006)).clip(0)
    blood = 0.3 * face.centre() + lines.clip(0, 1) + 1.1 * blur(lines, 0.005)
    return crop(face.painted(blood), face.at[[50, 36]].mean(axis=0) + np.array([0.05, 0.015]), 0.27)


def thickened(face: Face) -> Image.Image:
    tip = face.at[4]
    nose = patch(tip - [0, 0.012], 0.088, 0.062, 2)
    pores = blur(random.random(X.shape) < 0.012, 0.0016) * 10 * nose
    height = nose * (0.0026 * noise(0.009) + 0.0003 * noise(0.004)) - 0.0007 * pores
    pixels = face.painted(0.25 * face.centre() + 0.3 * nose + 0.35 * pores, height)
    swell = 0.27 * patch(tip, 0.13, 0.1) * (1 + 0.16 * noise(0.012))
    source = np.array([Y - swell * (Y - tip[1] + 0.025), X - swell * (X - tip[0])]) * SIDE
    pixels = np.dstack([map_coordinates(pixels[..., c], source, order=1) for c in range(3)])
    return crop(pixels, tip - [0, 0.055], 0.4)


def eyes(face: Face) -> Image.Image:
    rim = face.at[EYES[0]]
    centre, opening = rim.mean(axis=0), blur(inside(rim), 0.002)
    white = opening * (1 - patch(np.add(centre, [0.004, -0.004]), 0.033, 0.033, 5))
    starts = np.repeat(rim[[0, 15, 14, 13, 10, 9, 7]], 2, axis=0)
    angles = np.arctan2(*(centre - starts).T[::-1]) + random.normal(0, 0.3, len(starts))
    blood = white * (0.27 + 0.75 * threads(starts, angles, 0.04, 0.001))
    lids = 1.1 * blur(opening, 0.006) + 0.9 * blur(opening, 0.022)
    blood += (1 - opening) * lids * (1 + 0.15 * noise(0.003))
    # The white of an eye reddens alike whatever the skin's tone.
    return crop(relight(face.pixels, np.exp(-blood[..., None] * [0.08, 1, 0.92])), centre, 0.22)


def portrait(face: Face) -> Image.Image:
    pixels = face.painted(0.52 * face.centre())
    return crop(pixels, face.at[[10, 152]].mean(axis=0) + np.array([0, 0.025]), 0.6, PORTRAIT)


def crop(
    pixels: np.ndarray, centre: np.ndarray, width: float, size: tuple[int, int] = (TILE, TILE)
) -> Image.Image:
    half = np.array(size) * width / size[0] / 2
    left, top, right, bottom = np.r_[centre - half, centre + half] * SIDE
    image = Image.fromarray(pixels.astype(np.uint8))
    return image.resize(size, Image.Resampling.LANCZOS, (left, top, right, bottom))


def save(name: str, rows: list[list[Image.Image]], most_bytes: int) -> None:
    """At the best quality that fits."""
    path = MODELS / "illustrations" / name
    path.parent.mkdir(exist_ok=True)
    sheet = Image.fromarray(np.vstack([np.hstack([np.asarray(t) for t in row]) for row in rows]))
    for quality in range(92, 0, -2):
        sheet.save(path, quality=quality, method=6)
        if path.stat().st_size <= most_bytes:
            return


def build(data: Path) -> None:
    with (data / "open/london.csv").open(encoding="utf-8") as table:
        people = list(csv.DictReader(table))

    def face(look: str, tone: str, *groups: str) -> Face:
        ids = [p["face_id"] for p in people if f"{p['face_gender']} {p['face_eth']}" in groups]
        paths = [next(data.glob(f"open/london/{look}/{i}_*")) for i in ids[-20:]]
        return Face(paths, tone, 9 if look == "smiling" else len(paths))

    plain = [
        face("neutral", "light", "female white"),
        face("neutral", "medium", "female west_asian", "male west_asian", "female east_asian"),
        face("neutral", "dark", "female black", "male black"),
    ]
    smiling = [
        face("smiling", "light", "male white"),
        face("smiling", "medium", "female west_asian", "female east_asian"),
        face("smiling", "dark", "female black", "male black"),
    ]
    signs = redness, flushing, bumps, vessels, thickened, eyes
    save("signs.webp", [[sign(face) for sign in signs] for face in plain], 70_000)
    save("faces.webp", [[portrait(face) for face in smiling]], 16_000)


if __name__ == "__main__":
    build(Path(sys.argv[1]))
