"""`python -m tools.build DATA`"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from rosacea.core import files
from rosacea.core.paths import MODELS

parser = argparse.ArgumentParser(description="Rebuild everything in models/.")
parser.add_argument("data", type=Path, help="the development photos (docs/method.md)")
steps = [sys.executable, "-m", "tools.build.steps", parser.parse_args().data]

# Each step reads what the last one wrote, so they run in a process whose models/ is the new one.
with files.replacing_folder(MODELS) as aside:
    subprocess.run(steps, env={**os.environ, "ROSACEA_MODELS": str(aside)}, check=True)
