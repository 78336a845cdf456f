"""Starting, feeding and stopping a worker. This runs in the main process."""
