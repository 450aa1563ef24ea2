"""One run's figures and errors, its charts, and the checks on it."""

import streamlit as st

from rosacea.app.lab.views import results, session

shown = session.require_run()
results.cautions(shown)
names = ["Errors", "Charts", "Checks"]
errors, charts, checks = session.remembered(
    lambda _, **state: st.tabs(names, **state), "", "tab", names[0]
)
if errors.open:
    with errors:
        figures, cases = st.columns([5, 7], gap="medium")
        with figures:
            cell = results.matrix(shown)
        with cases, st.container(key="cases"):
            results.errors(shown, cell)
if charts.open:
    with charts:
        results.thresholds(shown)
        results.scores(shown)
        results.subgroups(shown)
if checks.open:
    with checks:
        results.audited(shown)
        results.cross_validated(shown)
