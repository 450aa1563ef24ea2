"""The method, for a lay reader."""

import streamlit as st

from rosacea.app import shell
from rosacea.core.paths import MODELS
from rosacea.selfcheck import markup

shell.start("How it works")
opening, mark, rest = markup.article("how_it_works").partition("## ")
st.markdown(opening)
st.html(markup.parts().mean_faces(shell.public_model().card))
st.markdown(mark + rest)
with st.expander("Technical detail: the card of the model that comes with the app"):
    st.markdown((MODELS / "MODEL_CARD.md").read_text(encoding="utf-8").partition("\n")[2])
