"""Navigation. A deep link can skip this script, so each page does its own set-up."""

import streamlit as st

st.navigation(
    [
        st.Page("pages/self_check.py", title="Self-check", default=True),
        st.Page("pages/about_rosacea.py", title="About rosacea"),
        st.Page("pages/how_it_works.py", title="How it works"),
        st.Page("pages/researcher.py", title="For researchers"),
    ],
    position="top",
).run()
