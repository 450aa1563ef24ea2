"""Signs, triggers, look-alikes, and when to see someone."""

import streamlit as st

from rosacea.app import shell
from rosacea.selfcheck import markup

shell.start("About rosacea")
st.markdown(markup.article("about_rosacea"))
st.page_link("pages/self_check.py", label="Try the self-check", icon=":material/arrow_forward:")
