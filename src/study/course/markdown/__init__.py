"""Finding the cards, headings, code and maths in Markdown."""
