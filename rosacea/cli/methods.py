"""`rosacea methods`"""

from argparse import Namespace
from dataclasses import fields

from rosacea.methods.catalogue import METHODS


def run(args: Namespace) -> None:
    for name, kind in METHODS.items():
        print(f"{name}: {kind.title}")
        for each in fields(kind):
            print(f"  {f'{each.name}={each.default}':<22}{each.metadata['help']}")
