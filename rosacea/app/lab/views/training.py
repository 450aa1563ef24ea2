"""Choosing a method to train or a finished model to validate, and seeing what it learned."""

from importlib.util import find_spec
from typing import Any

import streamlit as st

from rosacea.app.lab import running
from rosacea.app.lab.views import results, session, shell
from rosacea.app.lab.views.session import ChosenRun, uploader
from rosacea.core.workspace import Workspace
from rosacea.evaluation.study import Study
from rosacea.methods import catalogue
from rosacea.methods.adapting import Adapted
from rosacea.methods.catalogue import METHODS
from rosacea.methods.pixels.base import PixelMethod
from rosacea.modelfile import stored
from rosacea.modelfile.model import FRAMING, Model
from rosacea.photos import encoding, resizing

TRAIN, VALIDATE, REPLAY = "Train", "Validate a model", "Replay a run"
SHIPPED, FROM = "the shipped model", "from"
CLASSIFIERS = {
    "sklearn.linear_model.LogisticRegression": "Logistic regression on skin",
    "sklearn.svm.SVC": "Support vector machine on skin",
    "sklearn.ensemble.RandomForestClassifier": "Random forest on skin",
}


def choose(data: str) -> None:
    lab = session.lab()
    task = session.remembered(
        st.radio, "Task", "task", TRAIN, options=[TRAIN, VALIDATE, REPLAY], horizontal=True
    )
    if task == TRAIN:
        _train(data)
    elif task == VALIDATE:
        name, model = _model()
        each = unit()
        st.caption("It is judged on every photo that it was not trained on, test included.")
        if st.button("Validate", type="primary", disabled=not model) and model:
            _start(running.study_of(lab, data, model, unit=each), data, name)
    else:
        uploader("Choose a run or report ZIP", "run", ".zip", about=data)
        if last := lab.last.get("replay"):
            shell.show("replayed", *last)


def _start(study: Study, data: str, name: str) -> None:
    running.start(session.lab(), study, data, name)
    st.switch_page(shell.page("results"))


def methods() -> dict[str, str]:
    """The title of each that may run here."""
    heavy = session.lab().limits.heavy_methods
    titles = {n: kind.title for n, kind in reversed(METHODS.items()) if heavy or not kind.heavy}
    return titles | (CLASSIFIERS if heavy else {})


def _train(data: str) -> None:
    titles = {"screening": "", FROM: Adapted.title} | methods()
    name = session.remembered(
        st.selectbox, "Method", "method", "screening", options=list(titles), format_func=titles.get
    )
    parent_name, parent = _model(with_features=True) if name == FROM else ("", None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for each, default, high in _options(name):
            session.remembered(
                st.number_input,
                f"{each.name.replace('_', ' ').capitalize()}: {each.metadata['help']}",
                f"{name} {each.name}",
                default,
                min_value=type(default)(each.metadata["low"]),
                max_value=high,
                format="%g" if isinstance(default, float) else None,
            )
    detector = _detector() if name in METHODS and issubclass(METHODS[name], PixelMethod) else ""
    each_one = unit()
    if st.button("Train", type="primary", disabled=name == FROM and not parent):
        method = catalogue.method("screening" if parent else name, parent, **settings_of(name))
        label = f"screening from {parent_name}" if parent else method.label
        _start(running.study_of(session.lab(), data, method, detector, each_one), data, label)
    st.caption("A run is judged on the val split. The self-check's model never changes.")


def _options(name: str) -> list[tuple[Any, Any, Any]]:
    """Each setting of a method, with its default and its highest value here."""
    kind, found = Adapted if name == FROM else METHODS.get(name), []
    for each in kind.options() if kind else ():
        most = session.lab().limits.pixel_size if each.name == "size" else each.metadata["high"]
        number: Any = type(each.default)
        high = number(min(most, each.metadata["high"]))
        found.append((each, min(number(each.default), high), high))
    return found


def settings_of(name: str) -> dict[str, Any]:
    """As they stand on the page Train."""
    chosen = session.settings()
    return {o.name: chosen.get(f"{name} {o.name}", default) for o, default, _ in _options(name)}


def unit(name: str = "unit") -> str:
    units = ["photo", "person"]
    return session.remembered(
        st.segmented_control, "One result for each", name, units[0], options=units, required=True
    )


def _detector() -> str:
    possible = session.lab().limits.heavy_methods and bool(find_spec("deepface"))
    crop = session.remembered(
        st.checkbox, "Align faces with DeepFace", "align", False, disabled=not possible
    )
    if not possible:
        st.caption("That needs the app on your own computer, with the deepface extra.")
    return "opencv" if crop else ""


def finished_models(of_runs: bool = True) -> dict[str, Model]:
    lab = session.lab()
    made = {
        f"run {number}'s model": lab_run.run.model
        for number, lab_run in lab.runs.items()
        if of_runs
    }
    return {SHIPPED: stored.shipped(), **lab.models, **made}


def _model(with_features: bool = False) -> tuple[str, Model | None]:
    every = finished_models()
    names = [name for name, model in every.items() if model.card.features or not with_features]
    wanted = session.view().get("model", SHIPPED)
    default = SHIPPED if wanted in names else None
    name = session.remembered(st.selectbox, "Model", "model", default, options=names)
    if not name:
        why = "cannot be started from" if wanted in every else "has been deleted"
        shell.show("failure", f"You chose {wanted}, which {why}. Choose another.")
    uploader("Upload a model file", "model", ".onnx")
    return name, every.get(name)


def learned(shown: ChosenRun) -> None:
    def draw(workspace: Workspace) -> dict[str, str]:
        drawn = shown.run.model.pictures().items()
        return {name: encoding.data_uri(resizing.squared(image, 256)) for name, image in drawn}

    shell.show("title", f"What run {shown.number}'s model learned")
    if pictures := results.report_of(shown.lab_run, "Drawing", draw):
        shell.show("pictures", pictures)
        st.caption(
            "In a discriminant, more of a magenta area counts toward rosacea, "
            "and more of a blue one toward normal."
        )
    elif pictures is not None:
        st.write("This kind of model has no picture.")
    for note in shown.run.model.card.notes:
        shell.show("small", note)


def try_photo(shown: ChosenRun) -> None:
    card = shown.run.model.card
    uploader("Try a photo on this model", "photo", about=shown.number)
    if "size" in card.settings:
        st.caption(FRAMING)
    tried, result = session.lab().last.get("photo", (None, None))
    if tried == shown.number:
        shell.show("tried", card, result)
