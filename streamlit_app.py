"""The app: the public page and its route, and Streamlit for the researcher page."""

import streamlit as st
from starlette.middleware import Middleware

from rosacea.app import routes
from rosacea.app.lab import store


def navigation() -> None:
    pages = [st.Page("pages/not_found.py", default=True), st.Page("pages/researcher.py")]
    st.navigation(pages, position="hidden").run()


app = st.App(
    navigation,
    routes=routes.routes(),
    middleware=[Middleware(store.LabCookie)],
    lifespan=routes.lifespan,
)
