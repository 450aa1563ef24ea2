"""The app: Streamlit's pages, and in front of them the public page's own quick routes."""

import streamlit as st
from starlette.middleware import Middleware

from rosacea.app import routes
from rosacea.app.hosting import guard


def pages() -> None:
    from rosacea.app.lab.views import navigation  # A visitor to the quick route needs none of it.

    navigation.run()


app = st.App(
    pages,
    routes=routes.routes(),
    middleware=[Middleware(guard.without_streamlit_uploads)],
    lifespan=routes.lifespan,
)

if __name__ == "__main__":  # A host that runs it as a plain Streamlit script serves no routes.
    pages()
