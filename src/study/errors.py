"""The one exception that front ends show as a message instead of a traceback."""


class StudyError(Exception):
    """Bad usage or input. The text is in the learner's language and says how to mend it."""
