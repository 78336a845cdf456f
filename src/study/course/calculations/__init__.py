"""Cards that draw fresh numbers and check a typed answer."""
