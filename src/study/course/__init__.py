"""What a chapter, card, exercise and lab are, and reading them from files."""
