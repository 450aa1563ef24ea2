"""`rosacea evaluate`"""

import json
from argparse import Namespace

from rosacea.cli import options
from rosacea.core import files, tables
from rosacea.core.errors import RosaceaError
from rosacea.evaluation import runs
from rosacea.evaluation.scoring import PREDICTIVE, Evaluation
from rosacea.methods.base import Method


def run(args: Namespace) -> None:
    subject = options.subject(args)
    if args.folds is not None and not args.method:
        raise RosaceaError("--folds trains a model for each fold. Name a method with --method.")
    if args.prevalence is not None and not 0 < args.prevalence < 1:
        raise RosaceaError(f"--prevalence is a share between 0 and 1, not {args.prevalence}.")
    workspace = options.workspace(args, subject)
    workspace.single_use = args.folds is None
    data = options.dataset(args, workspace)
    if args.cases:
        options.protect_inputs(args, args.cases, data.inputs)
    if missing := [column for column in args.by if column not in data.group_names]:
        raise RosaceaError(
            f"There is no group column {missing[0]!r}. There are: {data.group_names}."
        )

    if isinstance(subject, Method) and args.folds is not None:
        split, result = "out of fold", runs.cross_validate(subject, data, workspace, args.folds)
    else:
        model, split = runs.model_and_split(subject, data, args.split, workspace)
        result = runs.evaluate(model, data, split, workspace)
        for text in model.card.notes if args.method else []:
            options.note(text)
        if not model.card.trained_on:
            options.note(
                "This model file does not record its training photos, so none is left out."
            )
    if args.threshold is not None:
        result = result.at(args.threshold)

    groups = {
        value if args.json and len(args.by) == 1 else f"{column} = {value}": each
        for column in args.by
        for value, each in result.by(column).items()
    }
    if args.json:
        by = {"by": {name: each.to_dict() for name, each in groups.items()}} if groups else {}
        print(json.dumps({**result.to_dict(args.prevalence), "split": split, **by}))
    else:
        print(f"{tables.printable(data.title)}, {split}: {_report(result, args.prevalence)}")
        for note in filter(None, [str(result.skipped), PREDICTIVE if args.prevalence else ""]):
            print(f"\n{note}")
        for name, each in groups.items():
            print(f"\n{tables.printable(name)}: {_report(each)}")
    if args.cases:
        files.write(args.cases, tables.to_csv(result.rows()))


def _report(result: Evaluation, prevalence: float | None = None) -> str:
    matrix = [{"label": name, **counts} for name, counts in result.outcomes().items()]
    figures = [
        {"metric": name, "value (95% interval)": e}
        for name, e in result.figures(prevalence).items()
    ]
    return f"{len(result.cases)} photos\n\n{tables.to_text(matrix)}\n\n{tables.to_text(figures)}"
