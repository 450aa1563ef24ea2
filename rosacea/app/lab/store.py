"""Keeps each visitor's lab under their browser's random name, and erases it if they stay away."""

import asyncio
import threading
import time
from collections import deque
from functools import cache

from rosacea.app.hosting import guard
from rosacea.app.hosting.memory import Budget, trim
from rosacea.app.lab import running
from rosacea.app.lab.state import Lab
from rosacea.core.workspace import Workspace


class LabStore:
    def __init__(self, budget: Budget | None = None) -> None:
        self._budget, self._lock = budget, threading.Lock()
        self._labs: dict[tuple[str, bool], Lab] = {}
        self._expired: deque[tuple[str, bool]] = deque(maxlen=1000)

    def lab(self, visitor: str, hosted: bool) -> Lab:
        with self._lock:
            if not (lab := self._labs.get(key := (visitor, hosted))):
                lab = self._labs[key] = Lab(hosted, self._budget)
                if key in self._expired:
                    self._expired.remove(key)
                    lab.view["message"] = "Your earlier work was erased, as it lay unused."
            lab.used = time.monotonic()
            return lab

    def with_key(self, key: str) -> Lab | None:
        with self._lock:
            return next((lab for lab in self._labs.values() if lab.key == key), None)

    def erase(self, lab: Lab) -> None:
        with self._lock:
            self._labs = {key: each for key, each in self._labs.items() if each is not lab}
        for job in lab.waiting:
            job.cancel()
        # Streamlit may still hold the lab itself, in the callbacks of a page.
        vars(lab).update(vars(Lab(lab.hosted)))
        trim()

    def sweep(self) -> None:
        for key, lab in list(self._labs.items()):
            if time.monotonic() - lab.used > lab.limits.kept_seconds:
                self._expired.append(key)
                self.erase(lab)


@cache
def labs() -> LabStore:
    return LabStore(guard.install())


def _warm_up() -> None:
    """Do what the first researcher would otherwise wait three seconds for."""
    from rosacea.classifier import calibration  # noqa: F401

    running.prepare_demo(Workspace())
    trim()


async def keep_sweeping() -> None:
    """Run for as long as the server does."""
    threading.Thread(target=_warm_up, daemon=True).start()
    while True:
        await asyncio.sleep(30)
        labs().sweep()
