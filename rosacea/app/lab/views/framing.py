"""The public page inside a Streamlit page. Its photos come through Streamlit's own connection."""

import base64
import json
from functools import cache
from urllib.parse import parse_qsl

import streamlit as st

from rosacea.app import checking, launch
from rosacea.app.lab.views import shell
from rosacea.selfcheck import exporting, page


def self_check() -> None:
    _relay()
    place = "local" if launch.is_local(st.context.headers) else "hosted"
    with st.container(key="self-check"):
        st.iframe(_document(place), height=600, alt="Rosacea self-check")


@cache
def _document(place: str) -> str:
    pictures = exporting.in_pieces(page.pictures())
    return page.render(launch.public_model(), launch.host(), place, *pictures).decode()


@st.fragment
def _relay() -> None:
    """Streamlit drops what relay.js sent as soon as this has run."""
    reply = None
    if asked := st.session_state.get("relay.js", {}).get("asked"):
        number, query, photo = asked
        reply = number, *checking.reply_to(base64.b64decode(photo), dict(parse_qsl(query)))
    shell.component("relay")(
        data=json.dumps(reply).encode(), key="relay.js", on_asked_change=lambda: None
    )
