"""Markdown, maths and plots as terminal text."""
