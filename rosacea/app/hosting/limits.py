"""What the app lets a visitor use: on a public server, and on their own computer."""

import math
from dataclasses import dataclass, field

from rosacea.app.hosting.memory import MB
from rosacea.datasets.sources import FileLimits


@dataclass(frozen=True)
class Limits:
    """The defaults are for the user's own computer. Sizes are in bytes."""

    process_memory: float = math.inf
    files: FileLimits = field(default_factory=FileLimits)
    decoding_memory: float = math.inf
    """What one photo of a data set may take to decode."""
    checking_memory: float = math.inf
    """What the self-check's closer look at a small face may take. More never comes free."""
    pixel_memory: int | None = None
    pixel_size: float = math.inf
    """The largest `size` for the pixel methods."""
    heavy_methods: bool = True
    """ResNet-18, DeepFace, scikit-learn, and uploaded models with graphs of their own."""
    workers: int | None = None
    audited_each_class: int = 50
    wait_seconds: float = math.inf
    """How long a job waits for its turn."""
    upload_bytes: float = 2000 * MB
    file_bytes: float = 500e6
    """The size of a model file, and what a run's file may expand to."""
    runs: float = math.inf
    kept_seconds: float = 7 * 24 * 3600
    """How long a lab is kept once no page shows it."""


LOCAL = Limits()
HOSTED = Limits(
    process_memory=640 * MB,  # Community Cloud may give only 690 MB.
    files=FileLimits(files=600, expanded_bytes=100 * 10**6, table_bytes=10**6),
    decoding_memory=90 * MB,  # Enough for any ordinary JPEG, and for a HEIC of 12 megapixels.
    checking_memory=380 * MB,
    pixel_memory=50 * MB,
    pixel_size=128,
    heavy_methods=False,
    workers=1,
    audited_each_class=15,
    wait_seconds=30,
    upload_bytes=80 * MB,
    file_bytes=7e6,
    runs=20,
    kept_seconds=30 * 60,
)
