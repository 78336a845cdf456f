"""The one exception that front ends show as a message instead of a traceback."""

from study.language import tr


class StudyError(Exception):
    """Bad usage or input. The message says how to mend it; give it in both languages or in one."""

    def __init__(self, message: str, in_chinese: str | None = None) -> None:
        super().__init__(tr(message, in_chinese or message))
