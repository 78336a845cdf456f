"""Running a solution against its checks. This runs in the worker process."""
