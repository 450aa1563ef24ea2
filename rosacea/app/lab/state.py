"""What a lab holds. Its jobs run on their own threads, so that no click can cut one short."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict

from rosacea.app.hosting.limits import HOSTED, LOCAL, Limits
from rosacea.app.hosting.memory import MB, Budget, Busy
from rosacea.app.lab.sets import LabData
from rosacea.core.errors import RosaceaError
from rosacea.core.results import Result
from rosacea.core.workspace import Progress, Workspace, cores
from rosacea.datasets.dataset import Case
from rosacea.evaluation.scoring import Evaluation
from rosacea.evaluation.study import Run
from rosacea.modelfile.model import Model


class View(TypedDict, total=False):
    """What a page shows of its lab. A job ends with the part of this that it changes."""

    data: str
    opened: str
    """The data set that was chosen when the page was last drawn."""
    model: str
    run: int
    split: str | None
    compared: list[int]
    cell: tuple[int, str, int, int] | None
    """The run, split, label and outcome of the matrix's open cell."""
    message: str
    undoes: tuple[str, int] | None
    """The data set whose change the message tells of, and how many it has had."""
    failure: str
    job: int
    """The last job whose end it has taken up."""
    settings: dict[str, Any]
    """The value of every other control, by name."""


class Cancelled(Exception):  # Not a RosaceaError, which a job's own steps may catch.
    pass


class Job:
    """It starts when the job `after` has ended. `key` says what it does, such as its study."""

    def __init__(
        self, title: str, work: Callable[[Progress], View | None], after: Job | None, key: object
    ) -> None:
        self.title, self.key, self.step, self.share = title, key, "", 0.0
        self.number: int = after.number + 1 if after else 1
        self.changes: View = {}
        self.ended, self._cancelled = threading.Event(), False
        threading.Thread(target=self._run, args=(work, after), daemon=True).start()

    def cancel(self) -> None:
        self._cancelled = True

    def _progress(self, step: str, done: int, total: int) -> None:
        if self._cancelled:
            raise Cancelled
        self.step, self.share = f"{step}: {done} of {total}" if total > 1 else step, done / total

    def _run(self, work: Callable[[Progress], View | None], after: Job | None) -> None:
        try:
            if after:
                after.ended.wait()
            self._progress("", 0, 1)
            self.changes = work(self._progress) or {}
        except Cancelled:
            self.changes = {"message": f"{self.title} was cancelled."}
        except RosaceaError as error:
            self.changes = {"failure": f"{self.title} stopped. {error.for_page}"}
        except Exception:
            logging.getLogger("rosacea").exception("A job failed")
            self.changes = {"failure": f"{self.title} failed. The server's log says why."}
        finally:
            self.ended.set()


FOR_THE_PUBLIC = 150 * MB
"""A researcher's work leaves this much of a hosted server's memory to the self-check."""
JOB = 50 * MB
"""What a job takes, unless one of its photos takes more to decode."""

_hosted_job = threading.Lock()


@dataclass(eq=False)
class LabRun:
    """A run in a lab."""

    run: Run
    data: str
    """Its data set's key in `Lab.sets`."""
    subject: str
    """What it trained or judged, in words."""
    reports: dict[Any, Any] = field(default_factory=dict)
    """Its audit, cross-validation and the like, once they are made."""
    tried: set[str] = field(default_factory=set)
    """Those that have been asked for."""
    unscored: dict[str, Result] = field(default_factory=dict)
    """The results of photos that are in none of its figures, by name, once they are made."""

    @property
    def results(self) -> dict[str, Result]:
        scored = self.run.evaluations.values()
        return self.unscored | {case.name: result for e in scored for case, result in e.photos}

    @property
    def test_is_closed(self) -> bool:
        return [*self.run.evaluations] == ["val"] and "test" in self.run.data.splits

    def may_show(self, case: Case) -> bool:
        """Whether a result on this photo leaves an unopened test split unseen."""
        return case.split != "test" or not self.test_is_closed

    def split_for(self, wanted: str | None) -> str:
        """That split if it has been scored, and else the first that has."""
        return (
            wanted
            if wanted and wanted in self.run.evaluations
            else next(iter(self.run.evaluations))
        )

    def evaluation(self, split: str, unit: str) -> Evaluation:
        photos = self.run.evaluations[self.split_for(split)].photos
        return photos if unit == "photo" else self.cached((photos, unit), photos.by_person)

    def cached[T](self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self.reports:
            self.reports = self.reports | {key: make()}
        return self.reports[key]


@dataclass(eq=False)
class Upload:
    """What the browser says that it will send. No more is taken."""

    name: str
    """Tells it from the uploads before it."""
    kind: str
    count: int
    size: int
    files: dict[str, bytes] = field(default_factory=dict)
    delivered: bool = False


@dataclass(eq=False)
class Lab:
    """Jobs replace its dicts and never change them, so that a page can read them at any time."""

    hosted: bool
    budget: Budget | None = None
    key: str = field(default_factory=secrets.token_urlsafe)
    """Lets its page send it uploads."""
    sets: dict[str, LabData] = field(default_factory=dict)
    models: dict[str, Model] = field(default_factory=dict)
    """Those that were uploaded, by name."""
    runs: dict[int, LabRun] = field(default_factory=dict)
    runs_made: int = 0
    test_seen: frozenset[str] = frozenset()
    """The digests of test photos whose results have been shown."""
    upload: Upload | None = None
    last: dict[str, Any] = field(default_factory=dict)
    """The latest of each kind: an exported file, a replay, a photo that was tried."""
    view: View = field(default_factory=View)
    """What the page showed last, for the next one to start from."""
    jobs: list[Job] = field(default_factory=list)
    cache: dict[Any, Any] = field(default_factory=dict)
    largest_decode: float = 0
    used: float = field(default_factory=time.monotonic)
    _starting: threading.Lock = field(default_factory=threading.Lock)

    @property
    def limits(self) -> Limits:
        return HOSTED if self.hosted else LOCAL

    @property
    def waiting(self) -> list[Job]:
        """The job that is running, and those after it."""
        return [job for job in self.jobs if not job.ended.is_set()]

    def is_waiting(self, key: object) -> bool:
        return key in [job.key for job in self.waiting]

    def reserved(self, size: float) -> AbstractContextManager[None]:
        held = self.hosted and self.budget
        return held.reserved(size, spare=FOR_THE_PUBLIC) if held else nullcontext()

    def workspace(self) -> Workspace:
        workers = self.limits.workers or cores()
        return Workspace(workers=workers, memory=self.limits.pixel_memory, cache=self.cache)

    def start(
        self,
        title: str,
        work: Callable[[Workspace], View | None],
        key: object = None,
        brief: bool = False,
    ) -> None:
        """Queue a job, unless the same one is waiting, as after a double click.

        A `brief` one does not wait for other visitors' jobs.
        """

        def in_turn(progress: Progress) -> View | None:
            turn = nullcontext() if brief else self._turn(progress)
            with turn, self.reserved(max(JOB, self.largest_decode)):
                return work(replace(self.workspace(), progress=progress, reserved=self.reserved))

        with self._starting:
            if not self.is_waiting(key := key or title):
                job = Job(title, in_turn, self.jobs[-1] if self.jobs else None, key)
                self.jobs = [*self.jobs[-20:], job]

    @contextmanager
    def _turn(self, progress: Progress) -> Iterator[None]:
        """A hosted server runs one job at a time, on one core, to keep the self-check quick."""
        lock = _hosted_job if self.hosted else threading.Lock()
        deadline = time.monotonic() + self.limits.wait_seconds
        while not lock.acquire(timeout=0.25):
            if time.monotonic() > deadline:
                raise Busy("The server is busy with another job. Try again in a minute.")
            progress("Waiting for another job to finish", 0, 1)
        try:
            yield
        finally:
            lock.release()
