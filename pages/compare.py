"""Methods, finished models and earlier runs in one ranked table."""

from rosacea.app.lab.views import comparing, session

key, _ = session.require_data()
comparing.choose(key)
if ranked := comparing.table(key):
    comparing.side_by_side(ranked)
