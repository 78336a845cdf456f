"""Finding the faulty lines of a failed solution by experiment. This runs in the worker process."""
