"""A run written up: one HTML page, with its figures, tables and the run itself beside it.

All of it is safe to send, but for the folder `PRIVATE`, whose tables name the files.
"""

import platform
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from rosacea.core import files, tables
from rosacea.core.results import NORMAL, ROSACEA
from rosacea.core.version import __version__
from rosacea.core.workspace import Workspace
from rosacea.evaluation import groups, record
from rosacea.evaluation.audit import Audit, audit
from rosacea.evaluation.health import Health, health
from rosacea.evaluation.scoring import CALLED, Evaluation, flat
from rosacea.evaluation.study import OUT_OF_FOLD, Run
from rosacea.methods.catalogue import METHODS
from rosacea.photos import encoding, resizing

LIBRARIES = ("numpy", "scipy", "scikit-learn", "onnxruntime", "pillow")
STALE = ("roc.svg", "precision-recall.svg", "audit-?.svg", "cases.csv", "health.csv")
"""What an earlier report in the same folder may have, and this one not."""
PRIVATE = "private"
WARNING = "These tables name your files, and so perhaps your patients. Do not send this folder.\n"
MOST_FACES = 48
SPLITS = {"train": "training", "val": "validation", "test": "test"}
SETS = {"all": "whole set", OUT_OF_FOLD: "held-out folds"}
SETS |= {split: f"{name} set" for split, name in SPLITS.items()}


def contents(
    run: Run, workspace: Workspace, faces: bool = False, each_class: int = 50
) -> dict[str, bytes]:
    """The report's files by name. `each_class` is how many photos the audit draws."""
    from rosacea.evaluation import charts

    evaluation = run.evaluation
    audited, checked = checks(run, workspace, each_class)
    findings = audited.findings if isinstance(audited, Audit) else []
    subgroups, steps = {"everyone": evaluation} | record.subgroups(run), flow(run)
    drawn = {
        "flow": charts.flow({f"{n:,} {step}": lost for step, (n, lost) in steps.items()}),
        "confusion-matrix": charts.matrix(evaluation),
        **charts.curves(evaluation),
        "scores": charts.scores(evaluation, run.band),
        "subgroups": charts.forest(subgroups),
        **{f"audit-{n}": charts.finding(f) for n, f in enumerate(findings, 1) if f.values},
    }
    listed = {
        "flow": [{"step": s, "photos": n, "lost": lost} for s, (n, lost) in steps.items()],
        "confusion-matrix": evaluation.matrix_rows(),
        "metrics": [{"split": s} | flat(e.to_dict()) for s, e in _with_all_controls(run).items()],
        "subgroups": [{"group": name} | flat(each.to_dict()) for name, each in subgroups.items()],
        "audit": audited.rows() if isinstance(audited, Audit) else [],
        f"{PRIVATE}/cases": evaluation.rows(),
        f"{PRIVATE}/health": [
            {"fault": title, "photos": ": ".join(row.values())}
            for title, rows in checked.findings().items()
            for row in rows
        ],
    }
    page = _template("report.html").render(
        run=run,
        split=SETS[run.study.main_split],
        figures=_by_split(run),
        groups=[{"group": name} | each.headline() for name, each in subgroups.items()],
        fewest=groups.FEWEST_IN_A_GROUP,
        charts=drawn,
        audit=audited,
        findings=findings,
        health=checked,
        methods=" ".join(methods(run).values()),
        versions=_versions(run),
        faces=_faces(run) if faces else [],
    )
    recorded = {"split": run.study.main_split, "each_class": each_class}
    return {
        "report.html": page.encode(),
        **{f"{name}.svg": chart.svg for name, chart in drawn.items()},
        **{f"{name}.csv": tables.to_csv(rows) for name, rows in listed.items()},
        "run.zip": record.to_zip(run, recorded | figures_of(audited, checked)),
        f"{PRIVATE}/README.txt": WARNING.encode(),
    }


def write(folder: Path, made: dict[str, bytes], inputs: Sequence[Path]) -> None:
    """No file of an earlier report is left to be taken for one of this."""
    earlier = STALE if (folder / "report.html").is_file() else ()
    stale = [file for pattern in earlier for file in folder.glob(pattern) if file.name not in made]
    for file in (*(folder / name for name in made), *stale):
        files.protect(inputs, file)
    files.write_folder(folder, made)
    for file in stale:
        file.unlink()


def checks(run: Run, workspace: Workspace, each_class: int) -> tuple[Audit | str, Health]:
    """The audit, or why there can be none, and the data's health."""
    audited: Audit | str = "The audit needs held-out photos of both classes."
    if run.study.folds:
        audited = "Cross-validation gives no one model to audit."
    elif {NORMAL, ROSACEA} <= {case.label for case in run.evaluation.cases}:
        split, cropping = run.study.main_split, run.study.with_aligner(workspace)
        audited = audit(run.model, run.data, split, cropping, each_class)
    return audited, health(run.data, workspace)


def figures_of(audited: Audit | str, checked: Health) -> dict[str, Any]:
    """What `replay` compares, besides the run's own figures."""
    trials = audited.rows() if isinstance(audited, Audit) else []
    totals = checked.totals()
    del totals["Files left out"]  # A replay reads only the photos that the run lists.
    return {"audit": {row["trial"]: row["value"] for row in trials}, "health": totals}


def _with_all_controls(run: Run) -> dict[str, Evaluation]:
    every = run.evaluation.against_all
    return run.evaluations | ({f"{run.study.main_split}, against all": every} if every else {})


def _by_split(run: Run) -> list[dict[str, Any]]:
    """A row for each figure, and a column for each split."""
    columns = {
        SETS.get(split, "against all other classes"): {
            each.units: sum(each.counts.values()),
            **each.metrics,
        }
        for split, each in _with_all_controls(run).items()
    }
    return [
        {"figure": name.replace("_", " ")} | {split: each[name] for split, each in columns.items()}
        for name in next(iter(columns.values()))
    ]


def _faces(run: Run) -> list[tuple[str, str]]:
    """Captions and pictures. No caption names a file."""
    mistakes = [
        (
            f"Labelled {run.data.classes[case.label]}, called {CALLED[result.outcome]}",
            resizing.thumbnail(case.photo, 160),
        )
        for case, result in run.evaluation.mistakes()[:MOST_FACES]
    ]
    learned = [(name, resizing.squared(image, 160)) for name, image in run.model.pictures().items()]
    return [(caption, encoding.data_uri(image)) for caption, image in [*learned, *mistakes]]


def _versions(run: Run) -> list[dict[str, str]]:
    found = {"rosacea": __version__, "Python": platform.python_version()}
    found |= {name: metadata.version(name) for name in LIBRARIES}
    found["the data's fingerprint"] = record.anonymous(run).fingerprint
    return [{"part": name, "version": version} for name, version in found.items()]


def _template(name: str) -> jinja2.Template:
    loader, escape = jinja2.FileSystemLoader(Path(__file__).parent), name.endswith(".html")
    made = jinja2.Environment(loader=loader, autoescape=escape, undefined=jinja2.StrictUndefined)
    made.filters["table"] = lambda rows: Markup(tables.to_html(rows))
    return made.get_template(name)


def flow(run: Run) -> dict[str, tuple[int, str]]:
    """Each step from the files given to a verdict: how many remain, and what was lost before it."""
    data, evaluation, split = run.data, run.evaluation, run.study.main_split
    counts, commonest = evaluation.counts, dict(record.reasons_left_out(data).most_common(2))
    inside = {"all": SPLITS, OUT_OF_FOLD: ("train", "val")}.get(split, (split,))
    further = zip(data.classes[2:], evaluation.matrix.sum(axis=1)[2:].tolist(), strict=True)
    repeats = len(evaluation.photos.cases) - len(evaluation.cases)
    losses: dict[str, Mapping[str, int]] = {
        "files given": {},
        "labelled photos": commonest | {"other": len(data.left_out) - sum(commonest.values())},
        f"in the {SETS[split]}": {
            f"in {SPLITS[s]}": len(data.split(s)) for s in SPLITS if s not in inside
        },
        "scored": evaluation.skipped.causes(),
        **({"people": {"further photos of one person": repeats}} if evaluation.of_photos else {}),
        **({"normal or rosacea": dict(further)} if len(data.classes) > 2 else {}),
        "with a verdict": {name: counts[name] for name in ("unusable", "unclear")},
    }
    steps, left = {}, len(data.cases) + len(data.left_out)
    for step, lost in losses.items():
        left -= sum(lost.values())
        steps[step] = left, ", ".join(f"{count} {cause}" for cause, count in lost.items() if count)
    return steps


def methods(run: Run) -> dict[str, str]:
    """The sentences of the methods paragraph, by subject."""
    text = _template("methods.txt").render(
        {"SPLITS": SPLITS, "SETS": SETS, "METHODS": METHODS, "version": __version__},
        run=run,
        fewest=groups.FEWEST_IN_A_GROUP,
        named=sum(bool(run.data.person_named(case)) for case in run.data.cases),
        subject="\0{} ".format,
    )
    blocks = (" ".join(block.split()).partition(" ") for block in text.split("\0"))
    return {subject: sentences for subject, _, sentences in blocks if sentences}
