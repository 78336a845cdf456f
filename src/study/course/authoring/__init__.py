"""Starting a chapter, and checking one for faults."""
