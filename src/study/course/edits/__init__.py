"""Which card in the notes has which history, also after an edit. These functions are pure."""
