"""`python -m benchmarks DATA`"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import adapting, checking, load, pages, public, researcher, results, training
from benchmarks.harness import Bench

PARTS = {
    "photos": checking.photos,
    "commands": checking.commands,
    "paper": training.paper,
    "screening": training.screening,
    "copies": training.copies,
    "study": training.study,
    "adapting": adapting.adapting,
    "pages": pages.pages,
    "researcher": researcher.researcher,
    "browsing": researcher.browsing,
    "site": public.site,
    "triggers": public.triggers,
    "load": load.load,
}

parser = argparse.ArgumentParser(description="Time every feature through every interface.")
parser.add_argument("data", type=Path, help="the development photos (docs/architecture.md)")
parser.add_argument(
    "--reference",
    type=Path,
    help="the direct implementation (default: reference_baseline.py beside DATA)",
)
parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
args = parser.parse_args()

with tempfile.TemporaryDirectory() as scratch:
    data = args.data.resolve()
    bench = Bench(data, args.reference or data.parent / "reference_baseline.py", Path(scratch))
    for name in args.only:
        with results.section(name, str(PARTS[name].__doc__)):
            PARTS[name](bench)
