"""A mistake found in a solution, and the mistakes that the grader knows in any exercise."""

from msgspec import Struct

from study.grading.messages import Messages, Pitfall

_messages = Messages(__file__)


class FoundMistake(Struct, frozen=True):
    pitfall: Pitfall
    # The values for the {fields} of its message.
    observed: dict[str, object] = {}


def general(id: str, /, **observed: object) -> FoundMistake:
    """The mistake with this id in general_mistakes.toml."""
    return FoundMistake(_messages.mistake(id), observed)
