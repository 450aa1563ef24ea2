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
from typing import Any

from rosacea.cli.options import SHORT
from rosacea.core.errors import RosaceaError
from rosacea.core.tables import printable
from rosacea.core.version import __version__

DATA = "data --labels --column --class --split-name --seed"
SETTINGS = f"--set --{' --'.join(SHORT)} --align --detector"
TRAINING = f"{DATA} --method --from {SETTINGS} --sensitivity --specificity --threshold"
STUDY = f"{TRAINING} --model --split --folds --unit --by"
COMMANDS = {
    "app": "open the app in a browser: --model --config --data --port --host",
    "check": "judge photos: photos --model --align --detector --json",
    "train": f"train a model and save it: {TRAINING} --unit -o/file",
    "evaluate": f"measure a model on labelled photos: {STUDY} --cases --save --prevalence --json",
    "compare": "reproduce the paper's tables, with more methods and models beside them: "
    f"{DATA} {SETTINGS} --method/row --model/row --resnet18 --only --split/row --unit "
    "-o/tables --json",
    "audit": f"test whether a model judges skin or a shortcut: {TRAINING} --model --split --json",
    "report": f"write a study up as HTML, SVG and CSV: {STUDY} --faces -o/folder",
    "replay": "repeat a run, and say if every figure agrees: run data --labels --model/run --json",
    "health": f"list duplicates, leaks and unusable photos: {DATA} --save-labels --json",
    "methods": "list the methods and their settings: ",
    "export": "write a model as an ONNX file, a web page or a site: "
    "output --model --config --address --runtime",
    "fetch": "download the paper's data: folder --url",
}
"""Each command's summary and options. A word after a slash tells two meanings of one apart."""
MODULES = {"check": "check", "app": "publishing", "export": "publishing"}


def _option(metavar: str | None, help: str, **more: Any) -> dict[str, Any]:
    return {"help": help, **more} | ({"metavar": metavar} if metavar else {"action": "store_true"})


_MANY = {"action": "append", "default": []}
OPTIONS = {
    "data": _option("DATA", "folders, ZIP files, a table, or the word demo", nargs="+"),
    "photos": _option("PHOTO_OR_FOLDER", "what to judge", nargs="+"),
    "run": _option("RUN.zip", "a run, or a report's folder"),
    "output": _option("OUT.onnx|OUT.html|OUT.zip|DIR/", "what to write"),
    "folder": _option("DIR", "a new or empty folder", type=Path),
    "--labels": _option("FILE", "a CSV or Excel table of labels, splits, people and groups"),
    "--column": _option("ROLE=NAME", "read file, label, split or person from this column", **_MANY),
    "--class": _option("NAME=CLASS", "NAME means normal, rosacea, skip or another class", **_MANY),
    "--split-name": _option("NAME=SPLIT", "NAME means train, val, test or skip", **_MANY),
    "--seed": _option("N", "for the split of data that has none", type=int, default=0),
    "--method": _option("M", "one of `rosacea methods`, or a class such as sklearn.svm.SVC"),
    "--method/row": _option("M", "add the row of a method or classifier", **_MANY),
    "--model": _option("FILE", "a model file (default: the shipped one)"),
    "--model/row": _option("FILE|shipped", "add a finished model's row", **_MANY),
    "--model/run": _option("FILE|CLASS", "what the run's file could not hold"),
    "--from": _option("FILE|shipped", "add to this screening model", dest="start"),
    "--set": _option("NAME=VALUE", "any setting that `rosacea methods` lists", **_MANY),
    **{f"--{name}": _option("N", f"short for --set {name}=N") for name in SHORT},
    "--align": _option("deepface", "crop raw photos for a pixel method", choices=["deepface"]),
    "--detector": _option("NAME", "DeepFace's detector (default: opencv)", default="opencv"),
    "--sensitivity": _option("SHARE", "choose the threshold that gives this on val", type=float),
    "--specificity": _option("SHARE", "choose the threshold that gives this on val", type=float),
    "--threshold": _option("SCORE", "decide at this score, with no unclear band", type=float),
    "--split": _option("train|val|test|all", "the photos to score"),
    "--split/row": _option("val|test", "val leaves test unopened", choices=["val", "test"]),
    "--folds": _option("K", "cross-validate on train and val instead", type=int),
    "--unit": _option("photo|person", "what gets one result (default: photo)", default="photo"),
    "--only": _option(None, "leave out the methods that are not named"),
    "--by": _option("COLUMN", "also give the figures for each group in this column", **_MANY),
    "--cases": _option("FILE.csv", "write each photo's result", type=Path),
    "--save-labels": _option("FILE.csv", "keep the answers and splits, for --labels", type=Path),
    "--save": _option("FILE", "save the model as it was scored", type=Path),
    "--prevalence": _option("SHARE", "give predictive values at this, such as 0.05", type=float),
    "--resnet18": _option(None, "fine-tune ResNet-18 too"),
    "--faces": _option(None, "show the photos that it got wrong"),
    "--json": _option(None, "print JSON"),
    "-o/file": _option("FILE", "the model file to write", type=Path, required=True),
    "-o/folder": _option("DIR", "the folder to write into", type=Path, required=True),
    "-o/tables": _option("DIR", "write the tables and figures here", type=Path),
    "--config": _option("FILE.toml", "the page's name, logo, colours and local advice"),
    "--address": _option("URL", "where the site will be, for the previews of links to it"),
    "--runtime": _option("DIR", "the runtime's files, where there is no network", type=Path),
    "--data": _option("DIR", "offer this data on the researcher page", **_MANY),
    "--port": _option("N", "the port to listen on (default: 8501)", type=int, default=8501),
    "--host": _option("ADDRESS", "where to listen (default: this computer)", default="127.0.0.1"),
    "--url": _option("URL", "a mirror of the repository's .tar.gz archive"),
}


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="rosacea",
        description="Compares a face with the mean normal and mean rosacea face. Not a diagnosis.",
    )
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, described in COMMANDS.items():
        summary, keys = described.split(": ")
        command = commands.add_parser(name, help=summary, description=summary)
        for key in keys.split():
            flag = key.partition("/")[0]
            alias = ["--output"] if flag == "-o" else ["--method"] if key == "--model/run" else []
            command.add_argument(flag, *alias, **OPTIONS[key])
    return top


def main(argv: Sequence[str] | None = None) -> int:
    args = parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if threading.current_thread() is threading.main_thread():
        # So that a command which is told to end still tidies up.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        module = importlib.import_module(f"rosacea.cli.{MODULES.get(args.command, 'research')}")
        code = getattr(module, args.command)(args) or 0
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
