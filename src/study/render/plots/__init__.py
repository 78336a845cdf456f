"""Plots as terminal text."""
