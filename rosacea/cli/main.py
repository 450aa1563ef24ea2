"""The `rosacea` command. Each subcommand's module is imported only when it runs."""

import argparse
import importlib
import io
import os
import signal
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from rosacea.core.errors import RosaceaError
from rosacea.core.tables import printable
from rosacea.core.version import __version__


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="rosacea",
        description="Compares a face with the mean normal and mean rosacea face. Not a diagnosis.",
    )
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *shared: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        if "data" in shared:
            sub.add_argument(
                "data",
                nargs="+",
                metavar="DATA",
                help="folders, ZIP files, a CSV, or the word demo",
            )
            sub.add_argument(
                "--column",
                dest="columns",
                action="append",
                default=[],
                metavar="ROLE=NAME",
                help="read file, label, split or person from the column NAME",
            )
            sub.add_argument(
                "--labels", metavar="FILE.csv", help="labels, splits, people and groups"
            )
            sub.add_argument(
                "--class",
                dest="classes",
                action="append",
                default=[],
                metavar="NAME=CLASS",
                help="say that NAME means normal, rosacea, skip, or a further class",
            )
            sub.add_argument(
                "--seed", type=int, default=0, help="for the split of data that has none"
            )
        choice = sub.add_mutually_exclusive_group() if {"method", "model"} <= set(shared) else sub
        if "method" in shared:
            choice.add_argument(
                "--method",
                metavar="M",
                help="one that `rosacea methods` lists, or a class such as sklearn.svm.SVC",
            )
            sub.add_argument(
                "--from", dest="start", metavar="FILE|shipped", help="add to this screening model"
            )
        if "target" in shared:
            target = sub.add_mutually_exclusive_group()
            for name in ("sensitivity", "specificity"):
                target.add_argument(
                    f"--{name}",
                    type=float,
                    metavar="SHARE",
                    help=f"choose the threshold that gives this {name} on the val split",
                )
            target.add_argument(
                "--threshold", type=float, help="decide at this score, with no unclear band"
            )
        if "model" in shared:
            choice.add_argument(
                "--model", metavar="FILE", help="a model file (default: the shipped one)"
            )
        if "settings" in shared:
            sub.add_argument(
                "--set",
                dest="settings",
                action="append",
                default=[],
                metavar="NAME=VALUE",
                help="any setting that `rosacea methods` lists",
            )
            for name in ("size", "components", "shrinkage", "neighbours"):
                sub.add_argument(
                    f"--{name}",
                    dest="settings",
                    action="append",
                    type=f"{name}={{}}".format,
                    metavar="N",
                    help=f"short for --set {name}=N",
                )
        if "align" in shared:
            sub.add_argument(
                "--align", choices=["deepface"], help="crop raw photos for a pixel method"
            )
            sub.add_argument(
                "--detector", default="opencv", help="DeepFace's detector (default: opencv)"
            )
        if "config" in shared:
            sub.add_argument(
                "--config",
                metavar="FILE.toml",
                help="the page's name, logo, colours and local advice",
            )
        if "json" in shared:
            sub.add_argument("--json", action="store_true", help="print JSON")
        return sub

    app = command("app", "open the app in a browser", "model", "config")
    app.add_argument(
        "--data",
        action="append",
        default=[],
        metavar="DIR",
        help="offer this data on the researcher page",
    )
    app.add_argument("--port", type=int, default=8501, metavar="N")
    app.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on (default: this computer only)"
    )

    check = command("check", "judge photos", "model", "align", "json")
    check.add_argument("photos", nargs="+", metavar="PHOTO_OR_FOLDER")

    train = command(
        "train", "train a model and save it", "data", "method", "settings", "align", "target"
    )
    train.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")

    research = ("data", "method", "model", "settings", "align", "json")
    evaluate = command("evaluate", "measure a model on labelled photos", *research, "target")
    held_out = evaluate.add_mutually_exclusive_group()
    held_out.add_argument("--split", choices=["train", "val", "test", "all"])
    held_out.add_argument(
        "--folds", type=int, metavar="K", help="cross-validate on train and val instead"
    )
    evaluate.add_argument(
        "--cases", type=Path, metavar="FILE.csv", help="write each photo's result"
    )
    evaluate.add_argument(
        "--by",
        action="append",
        default=[],
        metavar="COLUMN",
        help="also give the figures by this CSV column",
    )
    evaluate.add_argument(
        "--save", type=Path, metavar="FILE", help="save the model as it was scored"
    )
    evaluate.add_argument(
        "--prevalence", type=float, help="give predictive values at this share, such as 0.05"
    )

    compare = command(
        "compare", "reproduce the paper's tables and figures", "data", "settings", "align", "json"
    )
    compare.add_argument(
        "--method", action="append", default=[], metavar="CLASS", help="add a classifier's row"
    )
    compare.add_argument("--resnet18", action="store_true", help="fine-tune ResNet-18 too")
    compare.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="write the tables and figures here"
    )

    audit = command("audit", "test whether a model judges skin or a shortcut", *research)
    audit.add_argument("--split", choices=["train", "val", "test", "all"])

    report = command("report", "write a study up as HTML, SVG and CSV", *research[:-1], "target")
    report.add_argument("--split", choices=["val", "test", "all"])
    report.add_argument(
        "--by",
        action="append",
        default=[],
        metavar="COLUMN",
        help="give the figures by this column",
    )
    report.add_argument("--faces", action="store_true", help="show the photos that it got wrong")
    report.add_argument("-o", "--output", required=True, type=Path, metavar="DIR")

    replay = command("replay", "repeat a run, and say whether every figure agrees", "json")
    replay.add_argument("run", type=Path, metavar="RUN.zip")
    replay.add_argument("data", nargs="+", metavar="DATA")
    replay.add_argument(
        "--model", "--method", metavar="FILE|CLASS", help="what the run's file could not hold"
    )

    command("health", "list duplicates, leaks and unusable photos", "data", "json")
    command("methods", "list the methods and their settings")

    export = command(
        "export", "write a model as an ONNX file, a web page or a site", "model", "config"
    )
    export.add_argument("output", metavar="OUT.onnx|OUT.html|DIR/")

    fetch = command("fetch", "download the paper's data")
    fetch.add_argument("folder", type=Path, metavar="DIR")
    fetch.add_argument("--url", help="a mirror of the repository's .tar.gz archive")
    return top


def main(argv: Sequence[str] | None = None) -> int:
    args = parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if threading.current_thread() is threading.main_thread():
        # So that a command which is told to end still tidies up.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        code = importlib.import_module(f"rosacea.cli.{args.command}").run(args) or 0
        sys.stdout.flush()
        return code
    except KeyboardInterrupt:
        return _fail("stopped", 130)
    except BrokenPipeError:  # The reader has left, as `head` does.
        _discard_output()
        return 141
    except RosaceaError as error:
        return _fail(error.for_command)
    except MemoryError:
        return _fail("There is not enough memory. Use fewer photos, or a smaller --size.")
    except OSError as error:
        return _fail(f"Cannot use {error.filename or 'the output'}: {error.strerror or error}.")
    except Exception as error:
        if os.environ.get("ROSACEA_DEBUG"):
            raise
        return _fail(f"{type(error).__name__}: {error} (ROSACEA_DEBUG=1 shows where)")


def _fail(message: str, code: int = 2) -> int:
    try:
        sys.stdout.flush()
    except OSError:
        _discard_output()
    print(f"rosacea: {printable(message)}", file=sys.stderr)
    return code


def _discard_output() -> None:
    """Spares a second error when Python flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
