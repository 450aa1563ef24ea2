"""Downloads of a model."""

from collections.abc import Callable

import streamlit as st

from rosacea.app.researcher import jobs
from rosacea.modelfile.model import Model
from rosacea.selfcheck import exporting

KINDS = {".onnx": "an ONNX file", ".html": "an offline page"}


def buttons(model: Model, name: str, what: str) -> None:
    """Each file is made by one button and downloaded by the next, so that an error can be shown."""
    for suffix, write in exporting.BY_SUFFIX.items():
        place = st.empty()
        possible = model.is_screening or suffix == ".onnx"
        if (
            possible
            and place.button(f"Export {what} as {KINDS[suffix]}")
            and (content := _made(model, write))
        ):
            file = name + suffix
            place.download_button(
                f"Download {file}", content, file, on_click="ignore", type="primary"
            )
            for note in model.full_card().notes:
                jobs.show("text", note)


def _made(model: Model, write: Callable[[Model], bytes]) -> bytes | None:
    with st.spinner("Exporting"):
        return jobs.run(lambda workspace: write(model))
