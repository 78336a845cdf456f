"""What can be added to the bare text of an error: shapes, or an import line."""
