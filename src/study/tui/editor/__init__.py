"""The editor for solutions and written answers, with its help for typing Python."""
