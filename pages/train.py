"""Train a method, validate a finished model or replay a run, and see what was learned."""

import streamlit as st

from rosacea.app.lab.views import session, training

task, model = st.columns(2, gap="large")
with task:
    training.choose(session.require_data()[0])
with model:
    if shown := session.chosen_run():
        training.learned(shown)
        training.try_photo(shown)
