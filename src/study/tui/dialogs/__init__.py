"""The dialogs that do a job: export, import, and the question about an edited card."""
