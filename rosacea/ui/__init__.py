"""What people see: the public words, their markup, the figures and the Streamlit widgets."""
