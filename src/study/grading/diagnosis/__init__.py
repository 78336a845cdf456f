"""Naming the mistakes in a failed solution. This runs in the worker process."""
