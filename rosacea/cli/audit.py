"""`rosacea audit`"""

import json
from argparse import Namespace

from rosacea import api
from rosacea.cli import options
from rosacea.core import tables
from rosacea.evaluation.audit import audit


def run(args: Namespace) -> None:
    method = options.method(args)
    model = None if method else api.as_model(args.model)
    workspace = options.workspace(args, model.card.method if model else args.method)
    data = options.dataset(args, workspace)
    split = args.split or ("test" if method else data.held_out)
    report = audit(
        method.fit(data, workspace) if method else api.as_model(model), data, split, workspace
    )
    if args.json:
        print(json.dumps(report.to_dict()))
        return
    for finding in report.findings:
        print(f"{finding.title}: {finding.status}\n{finding.sentence}")
        rows = [
            {"": name, finding.measure: estimate, " ": "#" * round(30 * estimate.value)}
            for name, estimate in finding.values.items()
        ]
        print(f"{tables.to_text(rows)}\n" if rows else "")
    print(report.verdict)
