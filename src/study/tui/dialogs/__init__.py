"""The dialogs that do one job each. The plain ones that they build on are in `widgets/`."""
