"""`rosacea compare`"""

import json
from argparse import Namespace
from dataclasses import fields

from rosacea.cli import options
from rosacea.core import files, tables
from rosacea.core.errors import RosaceaError
from rosacea.evaluation.compare import LEGEND, compare
from rosacea.methods.catalogue import METHODS


def run(args: Namespace) -> None:
    settings = options.settings(args)
    kinds = [kind for kind in METHODS.values() if not kind.heavy or args.resnet18]
    own = [{f.name: settings[f.name] for f in fields(kind) if f.name in settings} for kind in kinds]
    if unknown := settings.keys() - {name for each in own for name in each}:
        raise RosaceaError(f"No method has the setting {unknown.pop()}.")
    methods = [kind(**each) for kind, each in zip(kinds, own, strict=True)]

    workspace = options.workspace(args)
    data = options.dataset(args, workspace)
    comparison = compare(methods, data, workspace)
    if args.json:
        print(json.dumps(comparison.to_dict()))
    else:
        for title, rows in comparison.tables().items():
            print(f"{title}\n{tables.to_text(rows)}\n")
        print(*comparison.notes(), LEGEND, sep="\n\n")
    if args.output:
        made = comparison.files()
        for name in made:
            options.protect_inputs(args, args.output / name, data.inputs)
        files.write_folder(args.output, made)
