"""The public page: its words, advice, articles, templates and export."""
