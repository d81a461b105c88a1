"""Why a statement of the model gives no claim."""

from enum import StrEnum


class Cause(StrEnum):
    """The check that a statement failed."""

    QUOTE = "quote"
    NAME = "name"
    PREDICATE = "predicate"
    DATE = "date"
    HEDGED = "hedged"
    PRIVATE = "private"


EXPLANATIONS = {
    Cause.QUOTE: "its quote is not in the note, or is about something else",
    Cause.NAME: "a name or value of it is not in the note, or names nothing",
    Cause.PREDICATE: "its attribute is not in the note's words",
    Cause.DATE: "its date is not in the line, or cannot be read",
    Cause.HEDGED: "the sentence is a question, a plan, in doubt or negated",
    Cause.PRIVATE: "a part of the sentence is private",
}


class DroppedError(Exception):
    """A statement of the model failed a check, and gives no claim."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause
