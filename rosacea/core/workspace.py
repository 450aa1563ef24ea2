"""What one researcher's runs share: cached work, a progress report and limits."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Protocol

import numpy as np
from threadpoolctl import threadpool_limits


class HasDigest(Protocol):
    @property
    def digest(self) -> str:
        """A hash of the content."""


AHEAD = 8
"""Items that each worker may be ahead of the caller. Their results wait in memory."""

Progress = Callable[[str, int, int], None]
"""Called with (step, done, total) on the caller's thread. Raising from it cancels the work."""


def silent(step: str, done: int, total: int) -> None:
    """Report nothing."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class Workspace:
    """Keeps the work on each photo by its content, so labels, splits and settings change freely.

    Examples
    --------
    >>> import rosacea
    >>> steps = []
    >>> workspace = rosacea.Workspace(progress=lambda step, done, total: steps.append(step))
    >>> first = rosacea.train("photos", workspace=workspace)
    >>> steps.clear()
    >>> second = rosacea.train("photos", shrinkage=5.0, workspace=workspace)
    >>> "Measuring skin" in steps
    False
    """

    progress: Progress = silent
    workers: int = field(default_factory=cores)
    memory: int | None = None
    """The bytes that the pixel methods may use. None means most of what is free."""
    align: Callable[[np.ndarray, int], np.ndarray] | None = None
    """Crops a photo to its face at a given size, before a pixel method sees it."""
    single_use: bool = False
    """Each photo is judged once, so the pixel methods need keep only their training photos."""
    reserved: Callable[[float], AbstractContextManager[Any]] = nullcontext
    """Waits for this many bytes of memory, and holds them. A hosted server has a budget."""
    cache: dict[Any, Any] = field(default_factory=dict, repr=False)

    def map[T, R](self, step: str, work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        """Do the work on each item in parallel, and yield the results in order."""
        if not len(items):
            return
        self.progress(step, 0, len(items))
        pool = ThreadPoolExecutor(self.workers)
        try:
            jobs = (pool.submit(work, item) for item in items)
            started = deque(islice(jobs, AHEAD * self.workers))
            for done in range(1, len(items) + 1):
                result = started.popleft().result()
                started.extend(islice(jobs, 1))
                self.progress(step, done, len(items))
                yield result
        finally:
            pool.shutdown(cancel_futures=True)

    def map_cached[Hashed: HasDigest, R](
        self, step: str, work: Callable[[Hashed], R], cases: Sequence[Hashed], key: Any
    ) -> list[R]:
        """Like `map`, but a photo is worked on once for each key."""
        known = self.cache.setdefault(key, {})
        new = list({case.digest: case for case in cases if case.digest not in known}.values())
        for case, result in zip(new, self.map(step, work, new), strict=True):
            known[case.digest] = result
        return [known[case.digest] for case in cases]


_lock, _limits, _users = threading.Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """NumPy and SciPy each have a pool of threads, and on small matrices the two pools fight.

    The limit is the whole process's, so the last thread to leave lifts it.
    """
    global _users
    with _lock:
        if not _users:
            _limits.enter_context(threadpool_limits(1, "blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()
