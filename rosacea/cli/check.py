"""`rosacea check`"""

import json
from argparse import Namespace
from pathlib import Path

from rosacea.cli import options
from rosacea.core.errors import RosaceaError
from rosacea.core.results import Outcome, Result
from rosacea.core.tables import printable
from rosacea.core.workspace import Workspace
from rosacea.datasets import sources
from rosacea.modelfile import stored
from rosacea.modelfile.model import FRAMING
from rosacea.photos import align
from rosacea.selfcheck import wording


def check(args: Namespace) -> int:
    files = [file for given in args.photos for file in _photos(given)]
    model = stored.resolve(args.model)
    if args.align and model.is_screening:
        raise RosaceaError(align.NOT_FOR_SCREENING)
    workspace = Workspace(align=align.deepface(args.detector) if args.align else None)
    if not model.is_screening:
        options.note(FRAMING)

    unusable = False
    results = workspace.map(
        "Checking", lambda file: model.check(file, workspace).without_face(), files
    )
    for file, result in zip(files, results, strict=True):
        unusable |= result.outcome == Outcome.UNUSABLE
        if args.json:
            print(json.dumps({"file": file, **result.to_dict()}), flush=True)
        else:
            print(f"{printable(file)}: {_describe(result)}", flush=True)
    if not args.json:
        print(f"\n{wording.NO_DIAGNOSIS} {wording.NOT_RULED_OUT}")
    return int(unusable)


def _photos(given: str) -> list[str]:
    if not Path(given).is_dir():
        return [given]
    found = [str(file) for name, file in sources.walk(Path(given)) if sources.is_photo(name, file)]
    if not found:
        raise RosaceaError(f"There are no photos in {given}.")
    return found


def _describe(result: Result) -> str:
    text = result.outcome.words
    if result.similarity:
        each = ", ".join(
            f"{printable(name)} {value:+.3f}" for name, value in result.similarities.items()
        )
        text += f" (similarity: {each})"
    elif result.ratio is not None:
        text += f" (ratio of rosacea to normal similarity: {result.ratio:.4f})"
    return f"{text}. {' '.join(wording.REASONS[result.reason])}" if result.reason else text
