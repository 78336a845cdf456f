"""One module for each kind of notes file, behind one registry."""
