"""What joins an imported conversation to files and names. These claims give no fact, and only `related` reads them."""

from erstwhile_graph.model import Authority, Claim
from erstwhile_graph.times import When

CONVERSATION, TOUCHED, MENTIONS = "@conversation", "@touched", "@mentions"  # the first says that a note is one
EXTRACTOR = "conversation"


def file_name(path: str) -> str:
    """The last part of a path, with either kind of slash."""
    return path.replace("\\", "/").rpartition("/")[2]


def tie(conversation: str, kind: str, other: str, at: When | None, line: int) -> Claim:
    """The claim that joins a conversation to a file that it touched or a name that it mentions."""
    return Claim(
        subject=conversation,
        predicate=kind,
        object=other,
        named=True,
        qualifier=file_name(other) if kind == TOUCHED else "",  # so that the end of a path finds it by an index
        reference_time=at,
        lines=(line, line),
        extractor=EXTRACTOR,
        authority=Authority.INFERRED,  # which keeps it from the linker
    )
