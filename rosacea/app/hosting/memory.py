"""Keeps a hosted server within its memory, by making large work wait or turning it away."""

import ctypes
import gc
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

import psutil

from rosacea.core.errors import RosaceaError

MB = 2**20
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


class Busy(RosaceaError):
    """There was no room for the work in time."""

    def __init__(self, message: str = "The server is busy. Try again in a minute.") -> None:
        super().__init__(message)


class Budget:
    """Keeps the process under a ceiling, or `least` bytes above its size now if that is more.

    Work can be told to leave some bytes `spare`, for work that matters more.
    """

    def __init__(self, ceiling: float, least: int = 200 * MB) -> None:
        self._process = psutil.Process()
        self._ceiling = max(ceiling, self._process.memory_info().rss + least)
        self._reserved = 0.0
        self._lock = threading.Lock()

    def take(self, size: float, spare: float = 0) -> bool:
        """Reserve bytes that are about to be used, if there is room."""
        with self._lock:
            if self._process.memory_info().rss + self._reserved + size + spare > self._ceiling:
                trim()
                return False
            self._reserved += size
            return True

    def give_back(self, size: float) -> None:
        """End a reservation: the bytes are now in use, or will not be."""
        with self._lock:
            self._reserved -= size

    @contextmanager
    def reserved(self, size: float, patience: float = 5, spare: float = 0) -> Iterator[None]:
        deadline = time.monotonic() + patience
        for tries in count():
            if self.take(size, spare):
                break
            if time.monotonic() > deadline:
                raise Busy
            if not tries % 20:
                gc.collect()  # A decoded photo may be held by nothing but a cycle.
            time.sleep(0.1)
        try:
            yield
        finally:
            self.give_back(size)
            trim()


def trim() -> None:
    """Hand freed memory back to the system, which glibc otherwise keeps."""
    _glibc("malloc_trim", 0)


def return_memory_early() -> None:
    """Left alone, glibc keeps up to 64 MB in each thread's heap, which `trim` cannot reach."""
    _glibc("mallopt", M_MMAP_THRESHOLD, 4 * MB)
    _glibc("mallopt", M_TRIM_THRESHOLD, 4 * MB)


def _glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
