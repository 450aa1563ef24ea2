"""The self-check's widgets, and what a visitor has done with them."""

from dataclasses import dataclass

import streamlit as st

from rosacea import advice, photo
from rosacea.memory import Busy
from rosacea.paths import EXAMPLES
from rosacea.result import Result
from rosacea.ui import markup, shell, wording


@dataclass(frozen=True)
class Checked:
    result: Result
    example: bool


def current() -> Checked | None:
    """The last check. If the connection was lost, its numbers remain and its face does not."""
    return shell.visit().get("checked") or st.session_state.get("checked")


def own_result() -> Result | None:
    """The result of the visitor's own photo. An example never feeds the advice."""
    checked = current()
    return checked.result if checked and not checked.example else None


def upload() -> None:
    key = shell.widget_key("photo")
    with st.container(key="upload"):
        st.file_uploader(
            wording.UPLOAD,
            key=key,
            on_change=_take,
            args=(key,),
            max_upload_size=photo.MAX_BYTES >> 20,
        )


def camera() -> None:
    if st.toggle(wording.CAMERA, key="camera"):
        key = shell.widget_key("snapshot")
        st.camera_input(
            "Look straight at the camera", key, on_change=_take, args=(key,), resolution="1080p"
        )


def examples() -> None:
    st.html(markup.parts().small(wording.TRY_EXAMPLE))
    with st.container(horizontal=True):
        for name, label in wording.EXAMPLES.items():
            st.button(label, on_click=_try_example, args=(name,))


def remove_button() -> None:
    st.button(wording.REMOVE, on_click=_forget, args=(wording.REMOVED,), icon=":material/delete:")


def message() -> None:
    if text := st.session_state.pop("message", None):
        st.html(markup.parts().notice(text))


def outcome(checked: Checked) -> None:
    """Show the outcome, and bring it into view when it is new."""
    result, number = checked.result, st.session_state["checks"]
    card = markup.parts().outcome(
        result.outcome, wording.REASONS.get(result.reason), checked.example
    )
    script = markup.asset("reveal.js").replace("NUMBER", str(number))
    st.html(f"{card}<script>{script}</script>", unsafe_allow_javascript=True)


@st.fragment
def next_step() -> None:
    """The questions, their advice and the summary. A tick redraws only these."""
    parts, own = markup.parts(), own_result()
    st.html(parts.section(wording.QUESTIONS_TITLE, wording.QUESTIONS_INTRO))
    ticked = _questions()
    given = advice.advise(own.outcome if own else None, ticked)
    st.html(parts.next_step(given))
    st.html(parts.section(wording.SUMMARY, wording.SUMMARY_INTRO))
    _summary(own, ticked, given)


def _questions() -> list[str]:
    with st.container(gap="xsmall"):
        return [name for name, each in advice.QUESTIONS.items() if st.checkbox(each.text, key=name)]


def _summary(result: Result | None, ticked: list[str], given: list[advice.Rule]) -> None:
    key = f"with photo {st.session_state.get('checks')}"
    with_photo = bool(result and result.face) and st.checkbox(wording.WITH_PHOTO, key=key)
    page = markup.parts().summary(result, ticked, given, with_photo)
    st.html(f"{page}<script>{markup.asset('summary.js')}</script>", unsafe_allow_javascript=True)


def _take(key: str) -> None:
    st.session_state["camera"] = False
    for _, content in shell.take_uploads(key):
        _check(content, example=False)


def _try_example(name: str) -> None:
    _check((EXAMPLES / f"{name}.jpg").read_bytes(), example=True)


def _check(content: bytes, example: bool) -> None:
    _forget()
    try:
        result = shell.check(shell.public_model(), content)
    except Busy:
        st.session_state["message"] = wording.BUSY
        return
    shell.visit()["checked"] = Checked(result, example)
    st.session_state["checked"] = Checked(result.brief(), example)
    st.session_state["checks"] = st.session_state.get("checks", 0) + 1


def _forget(message: str | None = None) -> None:
    shell.visit().pop("checked", None)
    st.session_state.update(checked=None, message=message)
