"""Retrain, validate, see the errors, and write it up."""

import streamlit as st

from rosacea.app.lab.views import data, exports, session, shell, tabs, training

shell.start("Rosacea for researchers")
session.catch_up()
shell.show("header")

results, controls = st.columns([7, 3], gap="large")
with controls:
    st.subheader("Data and method", anchor="data-and-method")
    training.choose(data.choose())
    way_back = st.container()
    exports.keeping()
with results:
    if chosen := tabs.run_and_split():
        with way_back:
            shell.show("to_results", chosen[0])
        tabs.show(*chosen)
    else:
        st.write("A run's results will show here. The self-check's model never changes.")
session.follow_jobs()
