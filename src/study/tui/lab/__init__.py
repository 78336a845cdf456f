"""The screen that draws any lab."""
