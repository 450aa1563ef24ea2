"""What the commands share: progress, notes, and their options as the API takes them."""

import ast
import sys
import time
from argparse import Namespace
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from rosacea.core import files
from rosacea.core.errors import RosaceaError

SHORT = ("size", "components", "shrinkage", "neighbours")
"""The settings that have an option of their own."""


class ProgressBar:
    """Shows a step on standard error once it has run for a moment."""

    def __init__(self) -> None:
        self.step, self.started = "", 0.0
        self.bar: Any = None

    def __call__(self, step: str, done: int, total: int) -> None:
        if step != self.step or done == 0:
            self.close()
            self.step, self.started = step, time.monotonic()
        if self.bar is None and time.monotonic() - self.started > 0.5:
            from tqdm import tqdm

            pause = 0.1 if sys.stderr.isatty() else 10
            self.bar = tqdm(desc=step, total=total, initial=done, leave=False, mininterval=pause)
        if self.bar is not None:
            self.bar.update(done - self.bar.n)
        if done == total:
            self.close()
            self.step = ""

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
        self.bar = None


def protect_inputs(args: Namespace, target: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse to write over the model or any file of the data."""
    models = [Path(getattr(args, name, None) or ".") for name in ("model", "start")]
    files.protect([*inputs, *models], target)


def settings(args: Namespace) -> dict[str, Any]:
    """Each value as a number or another Python literal, or else as text."""
    found: dict[str, Any] = {}
    short = {name: text for name in SHORT if (text := vars(args)[name]) is not None}
    for name, text in (pairs(args.set, "--set") | short).items():
        method, dot, setting = name.rpartition(".")
        found[method + dot + setting.replace("-", "_")] = _value(text)
    return found


def _value(text: str) -> Any:
    for read in (int, float, ast.literal_eval):
        with suppress(ValueError, SyntaxError):
            return read(text)
    return text


def detector(args: Namespace) -> str:
    return args.detector if args.align else ""


def note(text: str) -> None:
    print(f"note: {text}", file=sys.stderr)


def pairs(texts: list[str], option: str) -> dict[str, str]:
    if wrong := [text for text in texts if "=" not in text]:
        raise RosaceaError(f"{option} takes NAME=VALUE, not {wrong[0]!r}.")
    return {name: value for name, _, value in (text.rpartition("=") for text in texts)}
