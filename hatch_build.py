"""Gives the wheel its dependencies and extras from the requirements files."""

from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class Requirements(MetadataHookInterface):
    """A line `# extra: NAME` puts the requirements below it into that extra."""

    def update(self, metadata: dict[str, Any]) -> None:
        extras = metadata["optional-dependencies"] = {}
        group = metadata["dependencies"] = []
        for name in ("requirements.txt", "requirements-dev.txt"):
            for line in Path(self.root, name).read_text(encoding="utf-8").splitlines():
                if line.startswith("# extra:"):
                    group = extras[line.split()[-1]] = []
                elif line and not line.startswith("#"):
                    group.append(line)
