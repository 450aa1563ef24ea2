"""A selfie in, an honest answer out."""

import streamlit as st

from rosacea.app import figures, shell, widgets
from rosacea.modelfile import stored
from rosacea.selfcheck import advice, markup, wording

shell.start(wording.TITLE)
widgets.receive()
parts, model, checked = markup.parts(), shell.public_model(), widgets.current()
# An example is no photo of the visitor, so it never feeds the advice.
own = checked if checked and not checked.example else None

st.html(parts.heading(model.card, stored.is_shipped(model)))
with st.container():
    if not checked or checked.result.score is None:
        st.html(parts.guide())
widgets.upload()
st.html(parts.small(wording.PRIVACY["local" if shell.is_local() else "hosted"]))
with st.container():
    widgets.message()
    if checked:
        widgets.outcome(checked)
    if own:
        widgets.remove_button()
with st.container():
    widgets.camera()
    if not own:
        widgets.examples()

with st.container():
    if checked and (score := checked.result.score) is not None:
        st.html(parts.comparison(model.card, checked.result))
        st.html(parts.small(wording.AMONG))
        st.plotly_chart(**figures.score_among(model.card, score))
        st.html(parts.regions(model.card, checked.result))
        st.html(parts.meaning(model.card, checked.result.outcome))
st.html(parts.limits())

st.html(parts.section(wording.QUESTIONS_TITLE, wording.QUESTIONS_INTRO))
ticked = widgets.questions()
given = advice.advise(own.result.outcome if own else None, ticked)
st.html(parts.next_step(given))
st.html(parts.section(wording.SUMMARY, wording.SUMMARY_INTRO))
widgets.summary(own, ticked, given)

with st.container(horizontal=True):
    st.page_link("pages/about_rosacea.py", label="About rosacea", icon=":material/info:")
    st.page_link("pages/how_it_works.py", label="How it works", icon=":material/help:")
st.html(parts.small(wording.CREDIT))
