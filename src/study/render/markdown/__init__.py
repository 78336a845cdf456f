"""Markdown as terminal text, and as HTML for Anki."""
