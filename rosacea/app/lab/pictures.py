"""Draws thumbnails and open cases away from the page, which asks for the next ones ahead."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

from rosacea.app import checking
from rosacea.app.hosting.memory import MB
from rosacea.app.lab.state import Lab, LabRun
from rosacea.core.results import Result
from rosacea.core.workspace import cores
from rosacea.datasets.dataset import Case
from rosacea.photos import decoding, encoding, opening, resizing

SIDE, LARGE_SIDE = 200, 2048
NEIGHBOURS = 4
_KEPT = {"thumbnails": 2000, "cases": 6}
_POOLS = {"thumbnails": ThreadPoolExecutor(min(cores(), 4)), "cases": ThreadPoolExecutor(1)}
_lock = threading.Lock()


class Detail(NamedTuple):
    picture: str
    result: Result | None = None
    """The run's model on this photo, with its map."""
    neighbours: tuple[Case, ...] = ()
    """The nearest training faces of other people."""


def thumbnail(lab: Lab, case: Case) -> Future[str]:
    def draw() -> str:
        with _memory_for(lab, case):
            return encoding.data_uri(resizing.thumbnail(case.photo, SIDE))

    return _in_background(lab, "thumbnails", case.digest, draw)


def detail(lab: Lab, case: Case, lab_run: LabRun | None) -> Future[Detail]:
    """A test photo gets no result until that split has been opened."""
    run = lab_run.run if lab_run and lab_run.may_show(case) else None

    def draw() -> Detail:
        with _memory_for(lab, case):
            picture = encoding.data_uri(decoding.decode(case.photo, LARGE_SIDE))
        if not run:
            return Detail(picture)
        result = checking.submit(run.model, opening.read(case.photo)).result().result  # type: ignore[arg-type]
        near = run.model.nearest(case, run.study.with_aligner(lab.workspace()), 3 * NEIGHBOURS)
        others = [each for each in near if each.person != case.person][:NEIGHBOURS]
        for each in others:
            thumbnail(lab, each)
        return Detail(picture, result, tuple(others))

    return _in_background(lab, "cases", (case.digest, case.person, run), draw)


def _memory_for(lab: Lab, case: Case) -> AbstractContextManager[None]:
    need = opening.memory_to_decode(case.photo) if lab.hosted else 0  # type: ignore[arg-type]
    return lab.reserved(need) if need > 10 * MB else nullcontext()


def _in_background(lab: Lab, kind: str, key: Hashable, make: Callable[[], Any]) -> Future[Any]:
    """The latest of each kind are kept. One that failed is tried again."""
    with _lock:
        known = lab.cache.setdefault(kind, {})
        future = known.pop(key, None)
        if not future or (future.done() and future.exception()):
            future = _POOLS[kind].submit(make)
        known[key] = future
        if len(known) > _KEPT[kind]:
            del known[next(iter(known))]
        return future
