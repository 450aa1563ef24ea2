"""What `rosacea app` tells the server that it starts. A plain `streamlit run` gets the defaults."""

import ipaddress
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cache
from urllib.parse import urlsplit

from rosacea.core.paths import APP
from rosacea.modelfile import stored
from rosacea.modelfile.model import Model
from rosacea.selfcheck import branding

VARIABLE = "ROSACEA_LAUNCH"


@dataclass(frozen=True)
class Launch:
    on_loopback: bool = False
    """Whether it listens to this computer only."""
    model: str | None = None
    data: list[str] = field(default_factory=list)
    config: str | None = None

    @classmethod
    def current(cls) -> Launch:
        return cls(**json.loads(os.environ.get(VARIABLE, "{}")))

    def put_in_environment(self) -> None:
        os.environ[VARIABLE] = json.dumps(asdict(self))


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_local(headers: Mapping[str, str]) -> bool:
    """Whether a visitor sits at the computer that ran `rosacea app`, with no proxy between."""
    asked = f"//{headers.get('Host', '')}"
    return (
        Launch.current().on_loopback
        and is_loopback(urlsplit(asked).hostname)
        and is_loopback(urlsplit(headers.get("Origin", asked)).hostname)
        and not any(name in headers for name in ("Forwarded", "X-Forwarded-For", "X-Real-Ip"))
    )


@cache
def public_model() -> Model:
    return stored.resolve(Launch.current().model)


@cache
def host() -> branding.Branding:
    return branding.load(Launch.current().config or os.environ.get("ROSACEA_CONFIG"))


def serve(address: str, port: int) -> None:
    from streamlit.web import cli

    flags = [f"--server.address={address}", f"--server.port={port}"]
    cli.main(["run", str(APP), *flags], standalone_mode=False)
