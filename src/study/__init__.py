"""Learn machine learning in the terminal, well enough to do it with the notes closed."""
