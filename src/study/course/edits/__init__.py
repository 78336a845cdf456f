"""Telling whether a card is an edited form of one that was rated."""
