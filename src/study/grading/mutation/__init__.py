"""Small edits of Python code, found from its syntax tree. Nothing here runs the code."""
