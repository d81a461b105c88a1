"""What can go wrong with a call, and what follows from each."""

from enum import Enum


class Fault(Enum):
    """A message and its remedy. They hold nothing of the note or of the server's, so `health` may show them."""

    UNREACHABLE = "{host} cannot be reached.", "Check that the server runs, and its `url`."
    DENIED = "{host} does not accept the key.", "Check `api_key`."
    NOT_FOUND = "{host} does not know the address or the model.", "Check `url` and `model`."
    REDIRECTED = "{host} redirects elsewhere, which is not followed.", "Give the final address as `url`."
    BUSY = "{host} is busy, failing or over its rate limit.", "Run `erstwhile infer` again later."
    REJECTED = "{host} rejected the request.", "Check that the model takes a JSON schema and 4,096 tokens or more."
    TIMED_OUT = "{host} gave no whole reply in time.", "Try again, or raise `timeout`."
    BROKEN_OFF = "The connection to {host} broke.", "Run `erstwhile infer` again."
    REFUSED = "The model refused to answer.", "Exclude the note, or try another model."
    CUT_OFF = "The reply was cut off.", "Try again, which sends less at a time, or raise `max_output_tokens`."
    MALFORMED = "The reply is not JSON of the form asked for.", "Try again, or try another model."

    @property
    def is_the_servers(self) -> bool:
        """Then no other chunk would fare better."""
        return self in (Fault.UNREACHABLE, Fault.DENIED, Fault.NOT_FOUND, Fault.REDIRECTED, Fault.BUSY)

    @property
    def is_free(self) -> bool:
        return self.is_the_servers or self == Fault.REJECTED

    @property
    def remedy(self) -> str:
        return self.value[1]

    def message(self, host: str) -> str:
        return self.value[0].format(host=host)


class CallError(Exception):
    """`detail` is in the server's words, which may repeat the note's. It is shown once and never stored."""

    def __init__(self, fault: Fault, detail: str = "", retry_after: float | None = None) -> None:
        super().__init__(fault.name)
        self.fault, self.detail, self.retry_after = fault, detail, retry_after
