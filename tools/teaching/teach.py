"""`python -m tools.teaching.teach FACES FOLD FILE` teaches one network, on a GPU if there is one.

It never sees the people of that fold. With `all` for a fold, it is the one that is shipped.
"""

import io
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset

from rosacea.core import files
from rosacea.core.workspace import cores, one_blas_thread
from tools.build.data import FOLDS
from tools.teaching import faces, lessons, network

STEPS, BATCH, RATE, DECAY = 5000, 24, 7e-4, 0.02
SAVE_EVERY = 200


@dataclass
class Batches(Dataset):
    """Each step has its own seed, so neither a stop nor the count of workers changes a lesson."""

    pools: Mapping[str, list[faces.Face]]
    seed: int

    def __getitem__(self, step: int) -> tuple[np.ndarray, np.ndarray]:
        return lessons.batch(self.pools, BATCH, np.random.default_rng([self.seed, step]))


def teach(pupil: network.Pupil, batches: Batches, progress: Path) -> None:
    """Go on from `progress` if that file exists."""
    device = pupil.pools.device
    optimiser = torch.optim.AdamW(pupil.parameters(), weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, STEPS, pct_start=0.1)
    parts: list[Any] = [pupil, optimiser, schedule]
    if progress.exists():
        for part, state in zip(parts, torch.load(progress, device), strict=True):
            part.load_state_dict(state)

    # The networks are taught side by side, and each takes one core for itself.
    steps, workers = range(schedule.last_epoch, STEPS), max(cores() // (FOLDS + 1) - 1, 0)
    start = "fork" if workers else None
    loader = DataLoader(
        batches, None, sampler=steps, num_workers=workers, multiprocessing_context=start
    )
    for step, (pictures, labels) in zip(steps, loader, strict=True):
        torch.manual_seed(step)
        guesses = pupil(pictures.to(device))
        loss = functional.cross_entropy(guesses, labels.to(device), label_smoothing=0.05)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if (step + 1) % SAVE_EVERY == 0:
            save([part.state_dict() for part in parts], progress)
            print(f"{progress.stem}: step {step + 1} of {STEPS}", flush=True)


def save(state: Any, file: Path) -> None:
    torch.save(state, content := io.BytesIO())
    files.write(file, content.getvalue())


def main(aligned: Path, fold: str, file: Path) -> None:
    torch.set_num_threads(1)
    torch.backends.cudnn.deterministic = True
    pupil = network.from_imagenet().to("cuda" if torch.cuda.is_available() else "cpu")
    batches = Batches(
        lessons.pools(faces.load(aligned, fold)), 0 if fold == "all" else int(fold) + 1
    )
    with one_blas_thread():
        teach(pupil, batches, file.with_suffix(".progress"))
    save(pupil.cpu().state_dict(), file)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
