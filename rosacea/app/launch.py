"""What `rosacea app` tells the server that it starts. A plain `streamlit run` gets the defaults."""

import ipaddress
import json
import os
from dataclasses import asdict, dataclass, field

VARIABLE = "ROSACEA_LAUNCH"


@dataclass(frozen=True)
class Launch:
    by_command: bool = False
    model: str | None = None
    data: list[str] = field(default_factory=list)

    @classmethod
    def current(cls) -> "Launch":
        return cls(**json.loads(os.environ.get(VARIABLE, "{}")))

    def announce(self) -> None:
        os.environ[VARIABLE] = json.dumps(asdict(self))


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
