"""`rosacea fetch`"""

from argparse import Namespace

from rosacea.cli.options import ProgressBar
from rosacea.core.tables import printable
from rosacea.datasets import download


def run(args: Namespace) -> None:
    print(download.CREDIT, flush=True)
    download.fetch(args.folder, ProgressBar(), args.url or download.URL)
    print(f"All {sum(download.EXPECTED.values())} photos are in {printable(str(args.folder))}.")
