"""Crops faces with DeepFace, as the paper does for its test photos. Needs the `deepface` extra."""

import sys
import threading
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache

import numpy as np

from rosacea.core.errors import RosaceaError, missing_extra
from rosacea.core.results import Reason
from rosacea.photos import resizing
from rosacea.photos.opening import PhotoError

NOT_FOR_SCREENING = "DeepFace is for the pixel methods. The screening model aligns faces itself."


@dataclass(frozen=True)
class Aligner:
    """Gives a photo's largest face, aligned, as a square of a given size."""

    detector: str
    crop: Callable[[np.ndarray, int], np.ndarray]

    def __call__(self, pixels: np.ndarray, size: int) -> np.ndarray:
        return self.crop(pixels, size)


@cache
def deepface(detector: str = "opencv") -> Aligner:
    """Load DeepFace with one of its detectors."""
    # DeepFace prints when it is first used, which would spoil JSON.
    with redirect_stdout(sys.stderr):
        try:
            from deepface import DeepFace
        except ImportError as error:
            raise missing_extra("Aligning with DeepFace", "deepface") from error
        try:
            DeepFace.build_model(detector, task="face_detector")
        except Exception as error:  # Each detector has its own packages and downloads.
            raise RosaceaError(
                f"DeepFace cannot load the detector {detector!r}: {error}"
            ) from error
    # DeepFace keeps one detector for all threads.
    turn = threading.Lock()

    def align(pixels: np.ndarray, size: int) -> np.ndarray:
        with turn:
            try:
                faces = DeepFace.extract_faces(
                    np.ascontiguousarray(pixels[..., ::-1]), detector, normalize_face=False
                )
            except ValueError as error:
                raise PhotoError(Reason.NO_FACE) from error
        largest = max((face["face"] for face in faces), key=np.size)
        return resizing.squared(np.ascontiguousarray(largest, np.uint8), size)

    return Aligner(detector, align)
