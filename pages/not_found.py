"""What an unknown address gets."""

import streamlit as st

from rosacea.app.lab.views import shell

shell.start("Page not found")
st.write("There is no page at this address. Choose one above.")
