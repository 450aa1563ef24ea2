"""The public page in a frame. It needs nothing of the server but Streamlit's own connection."""

from rosacea.app.lab.views import framing

framing.self_check()
