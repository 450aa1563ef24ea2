"""`rosacea app`"""

from argparse import Namespace
from pathlib import Path

from rosacea.app.launch import Launch, is_loopback
from rosacea.core.errors import RosaceaError
from rosacea.core.paths import APP
from rosacea.modelfile import stored
from rosacea.modelfile.model import FRAMING

LOCAL_UPLOAD_MB = 2000


def run(args: Namespace) -> None:
    local = is_loopback(args.host)
    if args.data and not local:
        raise RosaceaError("--data is served to this computer only. Leave out --host or --data.")
    if missing := [path for path in args.data if not Path(path).exists()]:
        raise RosaceaError(f"There is no folder or ZIP file {missing[0]}.")
    if args.model and not stored.load(args.model).is_screening:
        raise RosaceaError(f"The self-check takes a screening model only. {FRAMING}")
    model = str(Path(args.model).resolve()) if args.model else None
    Launch(True, model, [str(Path(path).resolve()) for path in args.data]).announce()

    from streamlit.web import cli

    from rosacea.app import guard

    guard.install(hosted=not local)
    flags = [f"--server.address={args.host}", f"--server.port={args.port}"]
    if local:
        flags.append(f"--server.maxUploadSize={LOCAL_UPLOAD_MB}")
    cli.main(["run", str(APP), *flags], standalone_mode=False)
