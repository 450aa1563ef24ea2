"""Any scikit-learn classifier, on the screening model's skin features."""

import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import numpy as np

from rosacea.core.errors import RosaceaError
from rosacea.core.results import CLASSES, ROSACEA, VERDICTS, Reason, Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case, Dataset, labels_of
from rosacea.methods.base import Method
from rosacea.methods.measurements import Measured, feature_frame, measure
from rosacea.modelfile import stored
from rosacea.modelfile.card import Card
from rosacea.modelfile.model import Model
from rosacea.photos.decoding import Original


@dataclass(frozen=True)
class Estimator(Method):
    """Like the paper's methods, it learns normal (0) and rosacea (1) alone."""

    name = "classifier"
    title = "A scikit-learn classifier on skin features"
    has_file = False

    classifier: Any = field(compare=False)
    parameters: Mapping[str, Any]
    path: str = ""
    """The dotted name of its class, if it was asked for by name."""

    @classmethod
    def named(cls, path: str, parameters: Mapping[str, Any]) -> Estimator:
        """The class at this path, behind a StandardScaler."""
        from sklearn.base import ClassifierMixin
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        try:
            kind = pkgutil.resolve_name(path)
            if not (isinstance(kind, type) and issubclass(kind, ClassifierMixin)):
                raise RosaceaError("it is no scikit-learn classifier")
            return cls(make_pipeline(StandardScaler(), kind(**parameters)), parameters, path)
        except (ImportError, AttributeError, TypeError, ValueError) as error:
            raise RosaceaError(f"Cannot use {path}: {error}.") from error

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.parameters)

    @property
    def label(self) -> str:
        """The class of the classifier, or of a pipeline's last step."""
        steps = getattr(self.classifier, "steps", [("", self.classifier)])
        return type(steps[-1][1]).__name__

    def fit(self, data: Dataset, workspace: Workspace) -> EstimatorModel:
        from sklearn.base import clone, is_classifier

        data = data.with_classes(CLASSES)
        # In order of content, so that no name changes a fit.
        train = sorted(data.require("train"), key=lambda case: case.digest)
        every = measure(train, workspace)
        usable = [not each.fault for each in every]
        cases = list(compress(train, usable))
        card = replace(self.card(data, cases), method=self.label)
        card = card.using_network_of(stored.shipped().card)
        try:
            if not is_classifier(classifier := clone(self.classifier)):
                raise RosaceaError("it is no classifier")
            # Without a seed, a run could not be repeated.
            unset = [key for key, value in classifier.get_params().items() if value is None]
            if seeds := {key: 0 for key in unset if key.endswith("random_state")}:
                classifier.set_params(**seeds)
            classifier.fit(feature_frame(list(compress(every, usable))), labels_of(cases))
        except (TypeError, ValueError) as error:
            raise RosaceaError(f"Cannot fit {self.label}: {error}") from error
        return EstimatorModel(card, classifier)


@dataclass(eq=False, repr=False)
class EstimatorModel(Model):
    card: Card
    classifier: Any

    def judge(self, cases: Sequence[Case], workspace: Workspace) -> list[Result]:
        return self._decide(measure(cases, workspace))

    def check_original(self, photo: Original, workspace: Workspace) -> Result:
        seen = stored.shipped().check_original(photo, workspace)
        return self._decide([Measured(Reason.NONE, seen.face.features)])[0] if seen.face else seen

    def _decide(self, measured: Sequence[Measured]) -> list[Result]:
        usable = [each for each in measured if not each.fault]
        try:
            results = iter(self._results(feature_frame(usable)) if usable else ())
        except ValueError as error:
            raise RosaceaError(f"{self.card.method} cannot predict: {error}") from error
        return [Result.unusable(each.fault) if each.fault else next(results) for each in measured]

    def _results(self, x: Any) -> list[Result]:
        """The score is the decision function, or else the probability of rosacea less a half."""
        flagged = np.array([each in (ROSACEA, "rosacea") for each in self.classifier.predict(x)])
        if hasattr(self.classifier, "decision_function"):
            scores = self.classifier.decision_function(x)
        elif hasattr(self.classifier, "predict_proba"):
            scores = self.classifier.predict_proba(x)[:, ROSACEA] - 0.5
        else:
            scores = flagged - 0.5
        return [
            Result(VERDICTS[int(flag)], score=float(score)).at(self.card.threshold)
            for flag, score in zip(flagged, scores, strict=True)
        ]
