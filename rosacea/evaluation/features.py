"""Each photo's skin features as a table, for a researcher's own analysis."""

from dataclasses import replace
from typing import Any

import pandas

from rosacea.core.tables import with_groups
from rosacea.core.workspace import Workspace
from rosacea.datasets import loading, sources
from rosacea.datasets.dataset import UNLABELLED, Case
from rosacea.datasets.names import Choices
from rosacea.methods.measurements import feature_frame, measure
from rosacea.modelfile import stored


def table(data: Any, workspace: Workspace, faces: bool = False) -> pandas.DataFrame:
    if isinstance(data, pandas.DataFrame) and data.shape[1] == 1 and not data.index.name:
        data = data.iloc[:, 0]
    source = loading.source_of(data, Choices())
    found = loading.load(
        source if source.listed or source.paths else data, workspace, need_labels=False
    )
    # A row that moved or went missing would pair a caller's own labels with the wrong photos.
    known = {sources.tidy(case.name): case for case in found.cases}
    cases = [
        replace(
            known.get(sources.tidy(path)) or Case("", path, path, UNLABELLED, "", ""), name=path
        )
        for path in source.listed
    ] or found.cases
    measured = measure(cases, workspace)
    features = feature_frame(measured)
    about = pandas.DataFrame(
        {
            "file": case.name,
            "label": None if case.label == UNLABELLED else found.classes[case.label],
            "split": None if case.label == UNLABELLED else case.split,
            "person": case.person or None,
            "usable": not each.fault,
            "reason": str(each.fault) if each.fault else None,
            "even_redness": None if each.fault else each.even_redness,
        }
        for case, each in zip(cases, measured, strict=True)
    )
    if faces:
        results = workspace.map("Aligning", lambda c: stored.shipped().check(c.photo), cases)
        about["face"] = pandas.Series([r.face and r.face.aligned for r in results], dtype=object)
    # A table that this function made may come back as data, with its features as groups.
    groups = [{k: v for k, v in c.groups.items() if k not in features} for c in cases]
    whole = with_groups(about, groups).join(features)
    if isinstance(data, (pandas.DataFrame, pandas.Series)) and len(data) == len(source.listed):
        whole.index = data.index.set_names([None] * data.index.nlevels)
    whole.attrs["features"] = list(features.columns)
    return whole
