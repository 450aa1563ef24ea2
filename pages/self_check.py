"""A selfie in, an honest answer out."""

import streamlit as st

from rosacea import stored
from rosacea.ui import figures, markup, selfcheck, shell, wording

shell.start(wording.TITLE)
parts, model, checked = markup.parts(), shell.public_model(), selfcheck.current()
own = selfcheck.own_result()

st.html(parts.heading(model.card, stored.is_shipped(model)))
with st.container():
    if not checked or checked.result.score is None:
        st.html(parts.guide())
selfcheck.upload()
st.html(parts.small(wording.PRIVACY["local" if shell.is_local() else "hosted"]))
with st.container():
    selfcheck.message()
    if checked:
        selfcheck.outcome(checked)
    if own:
        selfcheck.remove_button()
with st.container():
    selfcheck.camera()
    if not own:
        selfcheck.examples()

with st.container():
    if checked and (score := checked.result.score) is not None:
        st.html(parts.comparison(model.card, checked.result))
        st.html(parts.small(wording.AMONG))
        st.plotly_chart(**figures.score_among(model.card, score))
        st.html(parts.regions(model.card, checked.result))
        st.html(parts.meaning(model.card, checked.result.outcome))
st.html(parts.limits())
selfcheck.next_step()
with st.container(horizontal=True):
    st.page_link("pages/about_rosacea.py", label="About rosacea", icon=":material/info:")
    st.page_link("pages/how_it_works.py", label="How it works", icon=":material/help:")
st.html(parts.small(wording.CREDIT))
