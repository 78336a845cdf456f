"""What both front ends call: the course, progress and grading put together."""
