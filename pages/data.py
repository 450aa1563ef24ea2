"""What a data set holds, what was said about it, and what is wrong with it."""

import streamlit as st

from rosacea.app.lab.views import data, session

key, lab_data = session.chosen_data()
about, bringing = st.columns([7, 3], gap="large")
with about:
    data.reading(key, lab_data)
    if lab_data and lab_data.loaded:
        data.counts(lab_data)
    if lab_data and lab_data.answers:
        data.questions(key, lab_data)
with bringing:
    data.bring()
if lab_data and lab_data.loaded:
    data.health(key, lab_data)
    data.edits(key, lab_data)
