"""`rosacea export` and `rosacea app`: the two ways to reach the public."""

import logging
import os
import socket
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from rosacea.app.launch import Launch, is_loopback, serve
from rosacea.cli import options
from rosacea.core import files
from rosacea.core.errors import RosaceaError
from rosacea.core.tables import printable
from rosacea.modelfile import stored
from rosacea.modelfile.model import FRAMING
from rosacea.selfcheck import branding, exporting, site


def export(args: Namespace) -> None:
    output, suffix = Path(args.output), Path(args.output).suffix.lower()
    is_folder = not suffix or args.output.endswith(("/", os.sep)) or output.is_dir()
    if not is_folder and suffix not in (".onnx", ".html", ".zip"):
        raise RosaceaError(f"The name must end in .onnx, .html, .zip or /, and {output} does not.")
    if args.config and not is_folder and suffix == ".onnx":
        raise RosaceaError("--config is for a page or a site. An ONNX file has no use for it.")
    model, host = stored.resolve(args.model), branding.load(args.config)
    host = replace(host, address=host.address or branding.folder_address(args.address or ""))
    options.protect_inputs(args, output)
    with _noting_progress():
        if is_folder:
            site.write(output, made := site.contents(model, host, args.runtime))
            size = sum(map(len, made.values()))
        else:
            content = (
                files.zipped(site.contents(model, host, args.runtime))
                if suffix == ".zip"
                else exporting.as_file(suffix, model, host, args.runtime)
            )
            files.write(output, content)
            size = len(content)
    if args.config and replace(host, address="") == branding.Branding():
        options.note(
            f"{args.config} sets nothing. Take away the # in front of each setting to use."
        )
    if (is_folder or suffix == ".zip") and not host.address:
        options.note("With no address set, a shared link to this site may show no picture.")
    for text in model.card.notes:
        options.note(text)
    print(f"Wrote {printable(args.output)} ({size / 1e6:.1f} MB).")


@contextmanager
def _noting_progress() -> Iterator[None]:
    """Print what the library logs about slow steps."""
    logger, handler = logging.getLogger("rosacea.progress"), logging.StreamHandler()
    handler.setFormatter(logging.Formatter("note: %(message)s"))
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


def app(args: Namespace) -> None:
    if args.data and not is_loopback(args.host):
        raise RosaceaError("--data is served to this computer only. Leave out --host or --data.")
    if missing := [path for path in args.data if not Path(path).exists()]:
        raise RosaceaError(f"There is no folder or ZIP file {missing[0]}.")
    if args.model and not stored.load(args.model).is_screening:
        raise RosaceaError(f"The self-check takes a screening model only. {FRAMING}")
    branding.load(args.config)
    try:
        family = socket.AF_INET6 if ":" in args.host else socket.AF_INET
        socket.create_server((args.host, args.port), family=family).close()
    except (OSError, OverflowError) as error:
        raise RosaceaError(
            f"Cannot listen on {args.host}, port {args.port}: {error}. Try another --port."
        ) from error
    model, config = (each and str(Path(each).resolve()) for each in (args.model, args.config))
    folders = [str(Path(path).resolve()) for path in args.data]
    Launch(is_loopback(args.host), model, folders, config).put_in_environment()

    serve(args.host, args.port)
