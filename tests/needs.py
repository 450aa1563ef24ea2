"""What tests need from the machine. A missing need skips the test, or fails it in CI."""

import importlib.util
import os

import pytest


def need(present, reason):
    if not present:
        (pytest.fail if os.environ.get("ROSACEA_NO_SKIPS") else pytest.skip)(reason)


def need_module(name):
    need(importlib.util.find_spec(name), f"{name} is not installed")
