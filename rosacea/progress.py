"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with (step, done, total) on the caller's thread. Raising from it cancels the work."""


def silent(step: str, done: int, total: int) -> None:
    """Report nothing."""
