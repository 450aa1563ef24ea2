"""A run as a ZIP file that is safe to send: its study, its figures, and each photo by content.

It holds no file's name, no person's ID, and no column but those that the study groups by.
"""

import csv
import hashlib
import io
import json
import math
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from rosacea.core import files, tables
from rosacea.core.errors import RosaceaError
from rosacea.core.results import CLASSES
from rosacea.core.version import __version__
from rosacea.datasets.dataset import Dataset
from rosacea.datasets.tables import by_content
from rosacea.evaluation.groups import FEWEST_IN_A_GROUP
from rosacea.evaluation.scoring import Evaluation
from rosacea.evaluation.study import Run
from rosacea.methods.base import Method
from rosacea.modelfile import stored
from rosacea.modelfile.model import Model

STUDY_FIELDS = ("folds", "unit", "by", "align", "with_val", "after_test")
"""The fields of a study that `run.json` holds as they are."""
FORMAT = 3
"""Formats 1 and 2 list their photos by name, and lack the keys that `_upgraded` gives them."""


def to_zip(run: Run, checks: Mapping[str, Any] | None = None) -> bytes:
    """`checks` are the figures of a report's audit and data health."""
    run = replace(run, study=replace(run.study, by=_safe_together(run)))
    study, model, data = run.study, run.study.finished_model, anonymous(run)
    method = study.subject if isinstance(study.subject, Method) else None
    details = {
        "format": FORMAT,
        "version": __version__,
        "method": vars(method).get("path") or method.name if method else None,
        "settings": run.model.card.settings,
        "model": model and {"shipped": stored.is_shipped(model), "sha256": checksum(model)},
        "data": data.name,
        "synthetic": data.synthetic,
        "classes": data.classes,
        "columns": {k: v for k, v in data.choices.columns.items() if k in ("file", "label")},
        "fingerprint": data.fingerprint,
        "left_out": reasons_left_out(data),
        "split": None if study.folds else study.main_split,
        "target": study.target and {"kind": study.target.kind, "value": study.target.value},
        "edits": [
            {"photo": edit.digest, "label": edit.label, "blind": edit.blind} for edit in study.edits
        ],
        **{key: getattr(study, key) for key in STUDY_FIELDS},
        "notes": run.notes,
        "seconds": run.seconds,
        "checks": checks or {},
        "results": figures(run),
    }
    names = _by_content(run.data)
    rows = [row for each in run.evaluations.values() for row in each.photos.rows()]
    rows = sorted((row | {"file": names[row["file"]]} for row in rows), key=lambda row: row["file"])
    contents = {
        "run.json": json.dumps(details, indent=2, default=lambda number: number.item()).encode(),
        "cases.csv": tables.to_csv(rows),
        "labels.csv": tables.to_csv(data.rows()),
    }
    if model and model.has_file and not (stored.is_shipped(model) or model.card.shows_people):
        contents["model.onnx"] = model.to_onnx()
    return files.zipped(contents)


def anonymous(run: Run) -> Dataset:
    """The run's data, with photos by content, people by number, and groups as they are shown.

    It is in order of content, since the order of the files' names may be that of the surnames.
    """
    names, groups, people = _by_content(run.data), _shown_groups(run), dict[str, str]()
    cases = [
        replace(
            case,
            name=names[case.name],
            person=people.setdefault(case.person, f"person {len(people) + 1}"),
            groups=groups.get(case.name, {}),
        )
        for case in sorted(run.data.cases, key=lambda case: names[case.name])
    ]
    return replace(run.data, cases=tuple(cases))


def _by_content(data: Dataset) -> dict[str, str]:
    places = defaultdict[str, Iterator[int]](count)
    return {case.name: by_content(case.digest, next(places[case.digest])) for case in data.cases}


def _shown_groups(run: Run) -> dict[str, dict[str, str]]:
    groups: dict[str, dict[str, str]] = {}
    for column in run.study.by:
        for group, members in run.evaluation.by(column, for_sharing=True).items():
            for case in members.photos.cases:
                groups.setdefault(case.name, {})[column] = group
    return groups


def _safe_together(run: Run) -> tuple[str, ...]:
    """The columns that a row can hold. Together, several large groups may single a person out."""
    groups, safe = _shown_groups(run), tuple[str, ...]()
    for column in run.study.by:
        cases = run.evaluation.photos.cases
        people = {(c.person, *(groups[c.name][each] for each in (*safe, column))) for c in cases}
        if not safe or min(Counter(each[1:] for each in people).values()) >= FEWEST_IN_A_GROUP:
            safe += (column,)
    return safe


def figures(run: Run) -> dict[str, Any]:
    """By split, then by group."""
    return {name: each.to_dict() for name, each in (run.evaluations | subgroups(run)).items()}


def subgroups(run: Run) -> dict[str, Evaluation]:
    return {
        f"{column}: {group}": each
        for column in run.study.by
        for group, each in run.evaluation.by(column, for_sharing=True).items()
    }


def reasons_left_out(data: Dataset) -> Counter[str]:
    """Without the table and line that a reason may end in."""
    return Counter(reason.partition(" (")[0] for reason in data.left_out.values())


def checksum(model: Model) -> str:
    return hashlib.sha256(model.to_onnx() if model.has_file else b"").hexdigest()


@dataclass(frozen=True)
class Record:
    details: dict[str, Any]
    cases: list[dict[str, str]]
    labels: bytes
    model: bytes
    """The model file that the run judged or started from, if it is not the shipped one."""


def load(path: Path) -> Record:
    """Open a run's file, or the one in a report's folder."""
    file = path / "run.zip" if path.is_dir() else path
    try:
        return read(file.read_bytes(), str(file))
    except OSError as error:
        raise RosaceaError(f"Cannot read {file}: {error.strerror}.") from error


def read(
    content: bytes, name: str, most_bytes: float = 500e6, table_bytes: float = math.inf
) -> Record:
    """Open a run's file of any format so far. A report's ZIP file holds one, and serves too."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            sizes = {each.filename: each.file_size for each in archive.infolist()}
            if sum(sizes.values()) > most_bytes:
                raise RosaceaError(f"{name} expands past the limit of {most_bytes / 1e6:g} MB.")
            if "report.html" in sizes:
                return read(archive.read("run.zip"), name, most_bytes, table_bytes)
            if sum(sizes.values()) - sizes.get("model.onnx", 0) > table_bytes:
                raise RosaceaError(
                    f"{name}'s tables are over the limit of {table_bytes / 1e6:g} MB."
                )
            details = json.loads(archive.read("run.json"))
            cases = list(csv.DictReader(io.StringIO(archive.read("cases.csv").decode())))
            model = archive.read("model.onnx") if "model.onnx" in sizes else b""
            if details.get("format", 1) > FORMAT:
                raise RosaceaError(f"{name} is from a newer release. Upgrade Rosacea to open it.")
            if not {"method", "settings", "results", "fingerprint", "version"} <= set(details):
                raise KeyError("run.json")
            return Record(_upgraded(details), cases, archive.read("labels.csv"), model)
    except RosaceaError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, AttributeError) as error:
        raise RosaceaError(f"{name} is not a run's ZIP file, or is damaged.") from error


def _upgraded(details: dict[str, Any]) -> dict[str, Any]:
    if details.get("format", 1) == FORMAT:
        return details
    *beside, split = details["results"]
    edits = [{"photo": edit.rpartition(": ")[0]} for edit in details.get("edits", [])]
    lacking = dict.fromkeys(("model", "target", "folds", "checks", "after_test"))
    lacking |= {"classes": CLASSES, "align": "", "by": [], "columns": {}, "with_val": bool(beside)}
    return lacking | details | {"unit": "photo", "split": split, "edits": edits}
