"""One researcher's data, edits and runs. No other visitor sees them."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from rosacea.core.errors import RosaceaError
from rosacea.core.memory import MB, Busy
from rosacea.core.workspace import Progress, Workspace, silent
from rosacea.datasets.dataset import Dataset
from rosacea.datasets.sources import File, Limits
from rosacea.datasets.synthetic.demo import demo
from rosacea.evaluation import runs
from rosacea.evaluation.runs import Run
from rosacea.methods.base import Method
from rosacea.methods.measurements import Measured, measure
from rosacea.photos import decoding

HOSTED_LIMITS = Limits(files=600, expanded_bytes=100 * 10**6)
HOSTED_DECODING = 90 * MB
"""Enough for any ordinary JPEG, and for a HEIC of 12 megapixels."""
HOSTED_PIXEL_MEMORY = 50 * MB
HOSTED_SIZE = 128
"""The largest size for the pixel methods."""
KEPT_RUNS = 8
PATIENCE = 120
"""Quarter seconds that a hosted job waits for its turn."""

_hosted_job = threading.Lock()
_demo_cache: dict[Any, Any] = {}
"""The demo set is no one's secret, so its measurements are made once for all visitors."""


@dataclass
class Lab:
    hosted: bool
    choice: str = ""
    """Which data the researcher last asked for."""
    source: Dataset | None = None
    edits: dict[str, int | None] = field(default_factory=dict)
    runs: dict[int, Run] = field(default_factory=dict)
    """The latest runs, by number."""
    reports: dict[Any, Any] = field(default_factory=dict)
    """Audits, cross-validations and health checks, by (kind, run number)."""
    workspace: Workspace = field(default_factory=Workspace)
    _own_job: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        if self.hosted:
            self.workspace = Workspace(workers=1, memory=HOSTED_PIXEL_MEMORY)

    @property
    def limits(self) -> Limits:
        return HOSTED_LIMITS if self.hosted else Limits()

    @property
    def data(self) -> Dataset:
        if self.source is None:
            raise RosaceaError("Choose a data set first.")
        return self.source.edited(self.edits)

    @contextmanager
    def job(self, progress: Progress) -> Iterator[Workspace]:
        """A hosted server runs one job at a time, on one core, to keep the self-check quick."""
        lock = _hosted_job if self.hosted else self._own_job
        waited = 0
        while not lock.acquire(timeout=0.25):
            waited += 1
            if self.hosted and waited >= PATIENCE:
                raise Busy("The server is busy with another job. Try again in a minute.")
            progress("Waiting for another job to finish", min(waited, PATIENCE), PATIENCE)
        self.workspace.progress = progress
        try:
            yield self.workspace
        finally:
            self.workspace.progress = silent
            lock.release()

    def admit(self, files: Mapping[str, File]) -> None:
        """Refuse a photo that a hosted job has no memory to decode."""
        for name, file in files.items() if self.hosted else ():
            with suppress(decoding.PhotoError):
                if decoding.decoding_memory(decoding.header(decoding.read(file))) > HOSTED_DECODING:
                    raise RosaceaError(
                        f"{name} is too large for a hosted demo. Save it smaller, or as a JPEG."
                    )

    def use(self, data: Dataset) -> None:
        """Turn to other data. A hosted lab lets go of the last upload and its runs."""
        if self.hosted:
            self.runs, self.reports, self.workspace.cache = {}, {}, {}
        self.source, self.edits = data, {}

    def use_demo(self) -> None:
        self.use(demo())
        measure(demo().cases, Workspace(self.workspace.progress, cache=_demo_cache))
        self.workspace.cache.setdefault(Measured, {}).update(_demo_cache[Measured])

    def train(self, method: Method) -> int:
        """Return the new run's number."""
        if self.hosted and method.name == "resnet18":
            raise RosaceaError(
                "ResNet-18 is too heavy for a hosted demo. Run the app on your own computer."
            )
        if self.hosted and getattr(method, "size", HOSTED_SIZE) > HOSTED_SIZE:
            raise RosaceaError(f"A hosted demo takes a size of at most {HOSTED_SIZE}.")
        number = max(self.runs, default=0) + 1
        self.runs[number] = runs.run(method, self.data, self.workspace)
        self.runs.pop(number - KEPT_RUNS, None)
        self.reports = {key: value for key, value in self.reports.items() if key[1] in self.runs}
        return number
