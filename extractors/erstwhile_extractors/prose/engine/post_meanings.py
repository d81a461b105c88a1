"""What a post says of the one who has it: a role, a job, or a tie to what it is held over."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from erstwhile_extractors.lexicon.name_shapes import is_group, is_organisation
from erstwhile_extractors.lexicon.words import word_set
from erstwhile_extractors.prose.engine.posts import Post
from erstwhile_extractors.prose.names.guards import GUARDS
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.statements import ProseStatement
from erstwhile_extractors.prose.vocabulary.cues import Aspect
from erstwhile_extractors.prose.vocabulary.lexicon import JOBS, OFFICES, ONLY_RELATIONS, OVER, singular
from erstwhile_graph.names import WE
from erstwhile_graph.predicates import BUILT_IN

_ROLES_BY_THEMSELVES = ("chair", "co-founder", "founder", "maintainer", "owner")
# "A fantastic speaker" holds no post.
_PRAISE = word_set("""
    amazing avid awesome bad best better big brilliant excellent fantastic good great huge mediocre passionate prolific
    strong terrible wonderful
""")
_UNPAID = ("ambassador", "contributor", "fellow", "trustee", "volunteer")


class _Relation(NamedTuple):
    subject: str
    predicate: str
    object: str
    qualifier: str = ""
    incidental: bool = False  # true, but not what starts or ends here: a promotion does not start the job


def statements_of_post(
    person: str, post: Post, aspect: Aspect, referents: Referents, employer: str = "", joins: bool = False
) -> Iterator[ProseStatement]:
    """The statements that follow from a person's post, and from the others held with it."""
    for held in (post, *post.others):
        for relation in _relations(person, held, referents):
            if relation.incidental and aspect == Aspect.END:
                continue
            is_role = relation.predicate == "role"
            yield ProseStatement(
                relation.subject,
                relation.predicate,
                relation.object,
                Aspect.END if held.former else Aspect.LASTING if relation.predicate == "created_by" else aspect,
                named=not is_role,
                qualifier=relation.qualifier or (employer if is_role else ""),
                incidental=held.former or (relation.incidental and aspect == Aspect.START and not joins),
                with_the_post=relation.incidental,
                shared=held.shared and not is_role and not BUILT_IN[relation.predicate].many,
            )


def _relations(person: str, post: Post, referents: Referents) -> list[_Relation]:
    holder, head = post.holder, post.head
    title = re.sub(r"[\w-]+$", lambda last: last[0][: len(singular(last[0].casefold()))], post.title)
    is_only_a_relation = title.casefold() in ONLY_RELATIONS
    is_praise = not _PRAISE.isdisjoint(title.split())
    if is_praise or (holder and head == "student" and referents.people.is_someone(holder.text)):
        return []
    if holder is None or holder.text == WE:
        is_job = head in JOBS | OFFICES or head not in OVER.keys() | {"member"} or head in _ROLES_BY_THEMSELVES
        stands_alone = not is_only_a_relation or head.endswith("founder")
        return [_Relation(person, "role", title)] if is_job and stands_alone else []
    if head == "member" and holder.text.casefold() in ("parliament", "congress", "european parliament"):
        return [_Relation(person, "role", f"{title} of {holder.text}"), _Relation(person, "member_of", holder.text)]
    if head == "member":
        if title.casefold() == "faculty member":
            return [_Relation(person, "works_at", holder.text), _Relation(person, "role", title, holder.text)]
        return [_Relation(person, "member_of", holder.text)]
    if not holder.is_proper and referents.english.is_plural(holder.text.split()[-1]) and not is_group(holder.text):
        return []  # "a creator of software licenses"
    over = _predicate_over(post, holder.text, referents)
    relations = [_Relation(holder.text, over, person)] if over else []
    is_a_role = not is_only_a_relation and (not over or head in OFFICES or head in JOBS or title.istitle())
    if not is_a_role or over == "reports_to" or referents.people.is_someone(holder.text, strictly=True):
        return relations
    if post.preposition == "in" and not is_group(holder.text) and not is_organisation(holder.text):
        return [_Relation(person, "role", title)]  # "a nurse in Leeds"
    tie = _tie(post, holder, referents) if not (over and GUARDS["group"](holder, referents)) else None
    relations.append(_Relation(person, "role", title, holder.text))
    return relations + ([_Relation(person, tie, holder.text, incidental=True)] if tie else [])


def _tie(post: Post, holder: Name, referents: Referents) -> str | None:
    if post.head == "student":
        return "studied_at"
    if GUARDS["group"](holder, referents):
        return "member_of"
    is_an_officer = re.search(r"\b(?:c\wo|chief \w+ officer)$", post.title.casefold())
    is_employed = post.preposition == "at" or is_an_officer or GUARDS["company"](holder, referents)
    return "works_at" if is_employed and post.head not in _UNPAID else None


def _predicate_over(post: Post, holder: str, referents: Referents) -> str | None:
    """What the title says of its holder: "the owner of Atlas", "Ana's manager"."""
    over, is_sporting = "led_by" if post.leads else OVER.get(post.head), referents.portrait.is_sporting
    leads_where_it_is = post.leads and (post.head in ("ceo", "officer") or is_sporting)
    if post.preposition not in ("of", "for", "on") and not leads_where_it_is:
        return None
    if over == "married_to":
        return over if referents.people.may_be_person(holder) else None
    if post.head in ("manager", "coach") or over == "reports_to":
        is_a_boss = post.title.casefold() in ("manager", "boss", "line manager")
        plainly = is_a_boss and referents.people.may_be_person(holder)
        is_team = is_group(holder) or is_sporting or (holder == referents.note.name and bool(referents.portrait.nouns))
        if post.preposition == "of" and (plainly or referents.people.is_someone(holder)) and not is_team:
            return "reports_to" if post.head != "coach" else None
        return "led_by" if post.leads and is_team else None
    return None if over == "led_by" and not post.leads else over
