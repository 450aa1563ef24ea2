"""One researcher's data, edits and runs. No other visitor sees them."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from rosacea.core.errors import RosaceaError
from rosacea.core.memory import Busy
from rosacea.core.workspace import Progress, Workspace, cores, silent
from rosacea.datasets.dataset import Dataset
from rosacea.datasets.sources import File
from rosacea.datasets.synthetic.demo import demo
from rosacea.evaluation import limits, runs
from rosacea.evaluation.limits import Limits
from rosacea.evaluation.runs import Run
from rosacea.methods.base import Method
from rosacea.methods.measurements import measure
from rosacea.photos import opening

KEPT_RUNS = 8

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
    workspace: Workspace = field(init=False)
    _own_job: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        self.workspace = Workspace(
            workers=self.limits.workers or cores(), memory=self.limits.pixel_memory
        )

    @property
    def limits(self) -> Limits:
        return limits.HOSTED if self.hosted else limits.LOCAL

    @property
    def data(self) -> Dataset:
        if self.source is None:
            raise RosaceaError("Choose a data set first.")
        return self.source.edited(self.edits)

    @contextmanager
    def job(self, progress: Progress) -> Iterator[Workspace]:
        """A hosted server runs one job at a time, on one core, to keep the self-check quick."""
        lock = _hosted_job if self.hosted else self._own_job
        start = time.monotonic()
        while not lock.acquire(timeout=0.25):
            waited = time.monotonic() - start
            if waited >= self.limits.wait_seconds:
                raise Busy("The server is busy with another job. Try again in a minute.")
            progress("Waiting for another job to finish", 0, 1)
        self.workspace.progress = progress
        try:
            yield self.workspace
        finally:
            self.workspace.progress = silent
            lock.release()

    def admit(self, files: Mapping[str, File]) -> None:
        """Refuse a photo that a hosted job has no memory to decode."""
        for name, file in files.items() if self.hosted else ():
            with suppress(opening.PhotoError):
                if (
                    opening.decoding_memory(opening.header(opening.read(file)))
                    > self.limits.decoding_memory
                ):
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
        for key, known in _demo_cache.items():
            self.workspace.cache.setdefault(key, {}).update(known)

    def train(self, method: Method) -> int:
        """Return the new run's number."""
        if method.heavy and not self.limits.heavy_methods:
            raise RosaceaError(
                f"{method.title} is too heavy for a hosted demo. Run the app on your own computer."
            )
        if getattr(method, "size", 0) > self.limits.pixel_size:
            raise RosaceaError(f"A hosted demo takes a size of at most {self.limits.pixel_size}.")
        number = max(self.runs, default=0) + 1
        self.runs[number] = runs.run(method, self.data, self.workspace)
        self.runs.pop(number - KEPT_RUNS, None)
        self.reports = {key: value for key, value in self.reports.items() if key[1] in self.runs}
        return number
