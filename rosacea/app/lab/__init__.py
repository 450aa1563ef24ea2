"""One researcher's work on the page: data, edits, runs and jobs. No other visitor sees it."""
