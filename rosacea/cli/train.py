"""`rosacea train`"""

from argparse import Namespace

from rosacea.cli import options
from rosacea.core.errors import RosaceaError
from rosacea.core.tables import printable
from rosacea.evaluation import runs
from rosacea.methods import catalogue
from rosacea.modelfile.model import not_saved


def run(args: Namespace) -> None:
    method = catalogue.method(args.method or "screening", **options.settings(args))
    if not method.saves:
        raise not_saved(method.name)
    if not args.output.parent.is_dir():
        raise RosaceaError(f"Cannot write {args.output}: there is no folder {args.output.parent}.")
    workspace = options.workspace(args, method)
    data = options.dataset(args, workspace)
    options.protect_inputs(args, args.output, data.inputs)
    model = runs.train(method, data, workspace)
    model.save(args.output)

    card = model.full_card()
    for text in card.notes:
        options.note(text)
    unusable = len(data.split("train" if data.own_splits else "all")) - sum(card.photos)
    print(
        f"Wrote {printable(str(args.output))}: {method.name}, trained on {card.photos_text} "
        f"photos of {printable(data.title)}; {unusable} were not used."
    )
