"""`rosacea report`"""

from argparse import Namespace

from rosacea.cli import options
from rosacea.core.errors import RosaceaError
from rosacea.core.tables import printable
from rosacea.evaluation import report


def run(args: Namespace) -> None:
    subject, target = options.subject(args), options.target(args)
    if args.output.is_file():
        raise RosaceaError(f"{args.output} is a file. A report is written into a folder.")
    workspace = options.workspace(args, subject)
    data = options.dataset(args, workspace)
    done, split = report.study(subject, data.for_sharing(args.by), args.split, workspace, target)
    made = report.contents(done, split, workspace, args.faces)
    report.write(args.output, made, data.inputs)
    for text in done.notes:
        options.note(text)
    print(f"Wrote {printable(str(args.output / 'report.html'))}, and {len(made) - 1} more files.")
