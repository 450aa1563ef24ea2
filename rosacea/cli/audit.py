"""`rosacea audit`"""

import json
from argparse import Namespace

from rosacea.cli import options
from rosacea.core import tables
from rosacea.evaluation import runs
from rosacea.evaluation.audit import audit


def run(args: Namespace) -> None:
    subject = options.subject(args)
    workspace = options.workspace(args, subject)
    data = options.dataset(args, workspace)
    model, split = runs.model_and_split(subject, data, args.split, workspace)
    report = audit(model, data, split, workspace)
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
