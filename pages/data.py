"""What a data set holds, what was said about it, and what is wrong with it."""

import streamlit as st

from rosacea.app.lab.views import data, session

key, own = session.chosen_data()
about, bringing = st.columns([7, 3], gap="large")
with about:
    data.reading(key, own)
    if own and own.loaded:
        data.counts(own)
    if own and own.answers:
        data.questions(key, own)
with bringing:
    data.bring()
if own and own.loaded:
    data.health(key, own)
    data.edits(key, own)
