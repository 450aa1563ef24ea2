"""Choosing what to run on the data: a method to train, or a finished model to validate."""

from importlib.util import find_spec
from typing import Any

import streamlit as st

from rosacea.app.lab import running
from rosacea.app.lab.state import Lab
from rosacea.app.lab.views import session, shell
from rosacea.app.lab.views.session import uploader
from rosacea.methods import catalogue
from rosacea.methods.adapting import Adapted
from rosacea.methods.base import Method
from rosacea.methods.catalogue import METHODS
from rosacea.methods.pixels.base import PixelMethod
from rosacea.modelfile import stored
from rosacea.modelfile.model import Model

TRAIN, VALIDATE, REPLAY = "Train", "Validate a model", "Replay a run"
SHIPPED, FROM = "the shipped model", "from"
CLASSIFIERS = {
    "sklearn.linear_model.LogisticRegression": "Logistic regression on skin",
    "sklearn.svm.SVC": "Support vector machine on skin",
    "sklearn.ensemble.RandomForestClassifier": "Random forest on skin",
}


def choose(data: str | None) -> None:
    lab = session.lab()
    task = session.remembered(
        st.radio, "Task", "task", TRAIN, options=[TRAIN, VALIDATE, REPLAY], horizontal=True
    )
    fresh = data is not None and lab.untrained == data
    if fresh:
        lab.untrained = ""
    if task == TRAIN:
        _train(lab, data, at_once=fresh)
    elif task == VALIDATE:
        name, model = _model(lab)
        unit = _unit()
        st.caption("It is judged on every photo that it was not trained on, test included.")
        if st.button("Validate", type="primary", disabled=not data) and data:
            running.start(lab, running.study_of(lab, data, model, unit=unit), data, name)
    elif data:
        uploader("Choose a run or report ZIP", "run", ".zip", about=data)
        if last := lab.last.get("replay"):
            shell.show("replayed", *last)
    if not data:
        st.caption("The chosen data has not been read yet.")


def _train(lab: Lab, data: str | None, at_once: bool) -> None:
    heavy = lab.limits.heavy_methods
    titles = {"screening": "", FROM: Adapted.title}
    titles |= {n: kind.title for n, kind in reversed(METHODS.items()) if heavy or not kind.heavy}
    titles |= CLASSIFIERS if heavy else {}
    name = session.remembered(
        st.selectbox, "Method", "method", "screening", options=list(titles), format_func=titles.get
    )
    parent_name, parent = _model(lab, with_features=True) if name == FROM else ("", None)
    kind = Adapted if parent else METHODS.get(name)
    settings, detector = _settings(lab, name, kind) if kind else ({}, "")
    unit = _unit()
    if (st.button("Retrain", type="primary", disabled=not data) or at_once) and data:
        method = catalogue.method("screening" if parent else name, parent, **settings)
        label = f"screening from {parent_name}" if parent else method.label
        running.start(lab, running.study_of(lab, data, method, detector, unit), data, label)


def _unit() -> str:
    units = ["photo", "person"]
    return session.remembered(
        st.radio, "One result for each", "unit", units[0], options=units, horizontal=True
    )


def _settings(lab: Lab, name: str, kind: type[Method]) -> tuple[dict[str, Any], str]:
    """The method's settings, and the DeepFace detector that is to crop its photos, if any."""
    settings, crop = {}, False
    with st.expander("Settings", key="settings"):
        for each in kind.options():
            default: Any = each.default
            high, number = each.metadata["high"], type(default)
            if each.name == "size":
                default, high = (
                    min(default, lab.limits.pixel_size),
                    min(high, lab.limits.pixel_size),
                )
            settings[each.name] = session.remembered(
                st.number_input,
                f"{each.name.replace('_', ' ').capitalize()}: {each.metadata['help']}",
                f"{name} {each.name}",
                number(default),
                min_value=number(each.metadata["low"]),
                max_value=number(high),
                format="%g" if number is float else None,
            )
    if issubclass(kind, PixelMethod):
        possible = lab.limits.heavy_methods and bool(find_spec("deepface"))
        crop = session.remembered(
            st.checkbox, "Align faces with DeepFace", "align", False, disabled=not possible
        )
        if not possible:
            st.caption("That needs the app on your own computer, with the deepface extra.")
    return settings, "opencv" if crop else ""


def _model(lab: Lab, with_features: bool = False) -> tuple[str, Model]:
    of_runs = {f"run {number}'s model": item.run.model for number, item in lab.runs.items()}
    every = {SHIPPED: stored.shipped(), **lab.models, **of_runs}
    names = [name for name, model in every.items() if model.card.features or not with_features]
    name = session.remembered(st.selectbox, "Model", "model", SHIPPED, options=names)
    uploader("Upload a model file", "model", ".onnx")
    return name, every[name]
