"""The Streamlit app and its server."""
