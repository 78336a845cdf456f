"""The Textual app: screens lay out widgets and forward keys."""
