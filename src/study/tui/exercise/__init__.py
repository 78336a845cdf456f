"""Working on an exercise: its task, editor, report, explanation and earlier attempts."""
