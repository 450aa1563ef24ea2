"""Reports, runs and models to take away, and the ways to delete things."""

import streamlit as st

from rosacea.app.lab.views import exports, session

left, right = st.columns(2, gap="large")
shown = session.chosen_run()
with left:
    if shown:
        exports.report(shown)
        exports.run(shown)
    else:
        st.write("A run's report and files will be here.")
with right:
    exports.models(shown)
    exports.deleting(shown)
