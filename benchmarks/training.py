"""Training and evaluation, through the command and the API."""

import os
import time
from collections import defaultdict
from functools import partial

import numpy as np

import rosacea
from benchmarks.harness import Bench, command, median, once
from benchmarks.results import say
from rosacea import Workspace
from rosacea.datasets.dataset import Edit
from rosacea.evaluation.study import Study, run
from rosacea.methods.catalogue import method

KNN = """
import pathlib, sys, numpy, PIL.Image
from sklearn import neighbors, pipeline, preprocessing
def read(split):
    files = sorted(pathlib.Path(sys.argv[1], split).glob("*/*"))
    pixels = [numpy.ravel(PIL.Image.open(file).convert("RGB")) for file in files]
    return numpy.array(pixels, numpy.float32), [file.parent.name for file in files]
steps = preprocessing.StandardScaler(copy=False), neighbors.KNeighborsClassifier(5)
print(pipeline.make_pipeline(*steps).fit(*read("train")).score(*read("test")))
"""


def paper(bench: Bench) -> None:
    """The pixel methods, on the paper's 1,100 photos."""
    folder, reference = bench.data / "paper", bench.reference
    seconds, memory, _ = command("evaluate", folder, "--method", "paper", "--json")
    faster, smaller = reference["total_s"] / seconds, reference["peak_mb"] / memory
    ratios = f"{faster:.1f}x faster, 1/{smaller:.1f} of the memory"
    say("evaluate --method paper, cold", f"{seconds:.1f} s, {memory:.0f} MB: {ratios}")
    _retraining(bench, "paper", reference["train_s"])
    ours, theirs = (
        command("evaluate", folder, "--method", "knn-l2"),
        command("-c", KNN, folder, module=False),
    )
    say("evaluate --method knn-l2, cold", "{:.1f} s, {:.0f} MB".format(*ours))
    say("  the same in scikit-learn", "{:.1f} s, {:.0f} MB".format(*theirs))
    for name, *options in (
        ("compare",),
        ("audit", "--method", "paper"),
        ("train", "--method", "paper", "-o", str(bench.scratch / "paper.onnx")),
    ):
        _report(" ".join([name, *options[:2]]), name, folder, *options)


def screening(bench: Bench) -> None:
    """The screening method, on the paper's 1,100 photos."""
    folder = bench.data / "paper"
    _retraining(bench, "screening")
    for name, *options in (("evaluate", "--method", "screening"), ("audit",), ("health",)):
        _report(" ".join([name, *options]), name, folder, *options)
    _report("train on the demo set", "train", "demo", "-o", bench.scratch / "demo.onnx")


def study(bench: Bench) -> None:
    """Through the API, once the paper's photos are measured; then two commands."""
    workspace = Workspace()
    data = rosacea.load_data(bench.data / "paper", workspace=workspace)
    measuring = once(partial(rosacea.features, data, workspace=workspace))
    again = median(partial(rosacea.features, data, workspace=workspace), 3)
    say("features of 1,100 photos", f"{measuring:.1f} s, then {again:.2f} s")
    thousand = data.holding_out(data.cases[::11])
    nested = median(lambda: rosacea.train(thousand, workspace=workspace).full_card(), 5)
    say("retrain on 1,000 photos, with mean faces", f"{nested:.2f} s")
    few = rosacea.load_data("demo")
    start = median(partial(rosacea.train, few, start="shipped", workspace=workspace), 3)
    say("add 132 photos to the shipped model", f"{start:.2f} s")
    folder = bench.scratch / "report"
    ticks = defaultdict[str, list[float]](list)
    workspace.progress = lambda step, *_: ticks[step].append(time.perf_counter())
    report = once(partial(rosacea.report, "screening", data, folder, workspace=workspace))
    audit = np.ptp(ticks["Auditing"])
    say("report", f"{report:.1f} s, of which {report - audit:.1f} s beyond its audit")
    _report("report", "report", bench.data / "paper", "--method", "screening", "-o", folder)
    _report("replay of that report", "replay", folder / "run.zip", bench.data / "paper")


def _retraining(bench: Bench, name: str, direct: float | None = None) -> None:
    workspace = Workspace()
    data = rosacea.load_data(bench.data / "paper", workspace=workspace)
    say(
        f"API, {name}: first run on 1,100 photos",
        f"{once(lambda: run(Study(method(name), data, with_val=True), workspace)):.1f} s",
    )
    train = data.split("train")
    edits = [Edit(c.name, c.digest, None) for c in train[5::50]]
    edits.append(Edit(train[0].name, train[0].digest, "rosacea"))
    changed = Study(method(name, shrinkage=0.2), data, edits=tuple(edits), with_val=True)
    seconds = median(lambda: run(changed, workspace), 5)
    say(
        f"API, {name}: new labels, subset and settings",
        f"{seconds:.2f} s" + (f": {direct / seconds:.0f}x" if direct else ""),
    )
    say(
        f"API, {name}: 5-fold cross-validation",
        f"{once(lambda: run(Study(method(name), data, folds=5), workspace)):.2f} s",
    )


def _report(what: str, *arguments: object) -> None:
    seconds, memory, _ = command(*arguments)
    say(f"{what}, cold", f"{seconds:.1f} s, {memory:.0f} MB")


def copies(bench: Bench) -> None:
    """`health` on ever more strangers, who are blends of everyday faces."""
    folder, made = bench.scratch / "strangers", 0
    for count in (1_000, 10_000, 100_000):
        bench.strangers(folder, range(made, made := count))
        before = os.times()
        _, memory, _ = command("health", folder, "--json")
        work = sum(os.times()[2:4]) - sum(before[2:4])
        say(f"health, {count:,} photos", f"{work:.0f} s of processor time, {memory:.0f} MB")
