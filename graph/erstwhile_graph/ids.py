"""Ids that come from content, so that they survive moves, rebuilds and a deleted store."""

from base64 import b32encode
from hashlib import blake2b

from erstwhile_graph.model import Claim
from erstwhile_graph.names import name_key


def content_id(*parts: object) -> str:
    """A 12-character digest of the parts."""
    text = "\x1f".join("" if part is None else str(part) for part in parts)
    return b32encode(blake2b(text.encode(), digest_size=10).digest()).decode()[:12].lower()


def claim_id(claim: Claim) -> str:
    """The id of what a claim says. Decisions in users' vaults cite it, so it must be the same in every release."""
    return content_id(
        name_key(claim.subject),
        claim.predicate,
        name_key(claim.object),
        name_key(claim.qualifier),
        claim.stance,
        claim.valid_from,
        claim.valid_to,
        None if claim.editable else claim.reference_time,
    )


def repeated_id(first_claim: str, occurrence: int) -> str:
    """The id of the nth fact that comes from one claim's id: a value that comes back is said in the same words."""
    return first_claim if occurrence == 1 else f"{first_claim}-{occurrence}"


def claim_id_in(fact_id: str) -> str:
    """The claim's id within a fact's id, without the number that `repeated_id` adds."""
    return fact_id.partition("-")[0]
