"""`rosacea health`"""

import json
from argparse import Namespace
from dataclasses import asdict

from rosacea.cli import options
from rosacea.core import tables
from rosacea.evaluation.health import health


def run(args: Namespace) -> None:
    workspace = options.workspace(args)
    report = health(options.dataset(args, workspace), workspace)
    if args.json:
        print(json.dumps(asdict(report)))
        return
    print(tables.to_text(report.count_rows()))
    for title, rows in report.findings().items():
        print(f"\n{title}: {len(rows)}")
        if rows:
            print(tables.to_text(rows))
