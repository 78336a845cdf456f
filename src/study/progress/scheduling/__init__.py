"""When items come back. These functions are pure, and take the time as an argument."""
