"""The researcher's commands. Each hands its options to the API, and prints what comes back."""

import json
from argparse import Namespace
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from rosacea import api
from rosacea.cli import options
from rosacea.core import files, tables
from rosacea.core.errors import RosaceaError
from rosacea.core.tables import printable
from rosacea.core.workspace import Workspace
from rosacea.datasets import loading
from rosacea.datasets.dataset import Dataset
from rosacea.datasets.names import Choices
from rosacea.evaluation.scoring import PREDICTIVE
from rosacea.evaluation.study import model_to_keep, run
from rosacea.methods import catalogue
from rosacea.modelfile import stored
from rosacea.modelfile.model import not_saved


def train(args: Namespace) -> None:
    args.method = args.method or "screening"
    if not args.output.parent.is_dir():
        raise RosaceaError(f"Cannot write {args.output}: there is no folder {args.output.parent}.")
    study = api.study(**(arguments := _study(args, saving=True)))
    options.protect_inputs(args, args.output, study.data.inputs)
    model = model_to_keep(study, arguments["workspace"])
    model.save(args.output)

    card, data, start = model.full_card(), study.data, study.finished_model
    for text in card.notes:
        options.note(text)
    offered = len(data.split("train" if data.own_splits else "all"))
    unused = offered - sum(card.photos) + (sum(start.card.photos) if start else 0)
    print(
        f"Wrote {printable(str(args.output))}: {study.label}, trained on {card.photos_text} "
        f"photos of {printable(card.title)}; {unused} were not used."
    )


def evaluate(args: Namespace) -> None:
    if args.folds is not None and args.save:
        raise RosaceaError("--folds gives no one model to save.")
    if args.cases and args.save and args.cases.resolve() == args.save.resolve():
        raise RosaceaError("--cases and --save name the same file. Give each its own.")
    if args.prevalence is not None and not 0 < args.prevalence < 1:
        raise RosaceaError(f"--prevalence is a share between 0 and 1, not {args.prevalence}.")
    study = api.study(**(arguments := _study(args, saving=bool(args.save))))
    for output in filter(None, [args.cases, args.save]):
        options.protect_inputs(args, output, study.data.inputs)
    arguments["workspace"].single_use = args.folds is None
    done = run(study, arguments["workspace"])
    for text in done.notes:
        options.note(text)
    if args.save:
        done.model.save(args.save)

    result = done.evaluation
    groups = {
        value if args.json and len(args.by) == 1 else f"{column} = {value}": each
        for column in args.by
        for value, each in result.by(column).items()
    }
    if args.json:
        by = {"by": {name: each.to_dict() for name, each in groups.items()}} if groups else {}
        print(json.dumps({**result.to_dict(args.prevalence), "split": study.main_split, **by}))
    else:
        title = f"{printable(study.data.title)}, {study.main_split}"
        print(f"{title}: {tables.titled(result.in_brief(args.prevalence))}")
        print(f"\n{PREDICTIVE}\n" * bool(args.prevalence), end="")
        for name, each in groups.items():
            print(f"\n{printable(name)}: {each!r}")
    if args.cases:
        files.write(args.cases, tables.to_csv(result.rows()))


def compare(args: Namespace) -> None:
    usual = [*["resnet18"] * args.resnet18, *([] if args.only else catalogue.QUICK)]
    wanted = dict.fromkeys([*usual, *args.method, *args.model])
    methods = catalogue.several(list(wanted), options.settings(args))
    data = _data(args, workspace := Workspace(options.ProgressBar()))
    comparison = api.compare(
        data,
        methods,
        split=args.split,
        unit=args.unit,
        align=options.detector(args),
        workspace=workspace,
    )
    print(json.dumps(comparison.to_dict()) if args.json else repr(comparison))
    for text in comparison.notes() if args.json else ():
        options.note(text)
    if args.output:
        for name in (made := comparison.files()):
            files.protect([*data.inputs, *map(Path, args.model)], args.output / name)
        files.write_folder(args.output, made)


def audit(args: Namespace) -> None:
    found = api.audit(**_study(args))
    if args.json:
        print(json.dumps(found.to_dict()))
        return
    for finding in found.findings:
        print(f"{finding.title}: {finding.status}\n{finding.sentence}")
        rows = [
            {"": name, finding.measure: estimate, " ": "#" * round(30 * estimate.value)}
            for name, estimate in finding.values.items()
        ]
        print(f"{tables.to_text(rows)}\n" if rows else "")
    print(found.verdict)


def report(args: Namespace) -> None:
    page = api.report(folder=args.output, faces=args.faces, **_study(args))
    print(printable(f"Wrote {page}. Do not send the folder private, which names your files."))
    if args.faces:
        print("The report shows faces. Send it only with those people's consent.")


def replay(args: Namespace) -> int:
    workspace = Workspace(options.ProgressBar())
    found = api.replay(
        args.run, args.data, model=args.model, labels=args.labels, workspace=workspace
    )
    print(json.dumps({"agrees": found.agrees, **vars(found)}) if args.json else repr(found))
    return int(not found.agrees)


def health(args: Namespace) -> None:
    from rosacea.evaluation.health import health

    workspace = Workspace(options.ProgressBar())
    if args.save_labels and args.save_labels.exists():
        raise RosaceaError(f"{args.save_labels} exists, and may hold your edits. Name a new file.")
    data = _data(args, workspace, need_labels=bool(args.save_labels))
    if args.save_labels:
        files.write(args.save_labels, tables.to_csv(data.rows()))
    found = health(data, workspace)
    lists = {f"{title}: {len(rows)}": rows for title, rows in found.findings().items()}
    print(
        json.dumps(asdict(found)) if args.json else tables.titled({"": found.count_rows()} | lists)
    )


def methods(args: Namespace) -> None:
    for name, kind in catalogue.METHODS.items():
        print(f"{name}: {kind.title}")
        for each in fields(kind):
            print(f"  {f'{each.name}={each.default}':<22}{each.metadata['help']}")


def fetch(args: Namespace) -> None:
    from rosacea.datasets import download

    print(download.CREDIT, flush=True)
    download.fetch(args.folder, options.ProgressBar(), args.url or download.URL)
    print(f"All {sum(download.EXPECTED.values())} photos are in {printable(str(args.folder))}.")


def _study(args: Namespace, saving: bool = False) -> dict[str, Any]:
    """The arguments of `api.study`. A wrong method or model is refused before any photo is read."""
    given, settings = vars(args), options.settings(args)
    if given.get("model") and (args.method or args.start):
        raise RosaceaError("--method and --from train a model, and --model names a finished one.")
    if args.method or args.start:
        subject: Any = catalogue.method(
            args.method or "screening", args.start and stored.resolve(args.start), **settings
        )
    else:
        subject = catalogue.subject(stored.resolve(args.model), **settings)
    if saving and not subject.has_file:
        raise not_saved(subject.label)
    names = ("split", "folds", "sensitivity", "specificity", "threshold", "unit", "by")
    data = _data(args, workspace := Workspace(options.ProgressBar()))
    arguments = {
        "model": subject,
        "data": data,
        "align": options.detector(args),
        "workspace": workspace,
    }
    return arguments | {name: given[name] for name in names if name in given}


def _data(args: Namespace, workspace: Workspace, need_labels: bool = True) -> Dataset:
    choices = Choices(
        options.pairs(vars(args)["class"], "--class"),
        args.labels,
        options.pairs(args.column, "--column"),
        args.seed,
        options.pairs(args.split_name, "--split-name"),
        vars(args).get("by", ()),
    )
    data = loading.load(args.data, workspace, choices, need_labels)
    why = " `rosacea health` says which, and why." * bool(data.left_out and need_labels)
    options.note(printable(data.summary()) + why)
    return data
