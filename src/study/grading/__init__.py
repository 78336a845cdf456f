"""Running a solution in a worker process, and the API that checks are written in."""
