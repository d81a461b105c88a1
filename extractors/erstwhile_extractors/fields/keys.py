"""What the name of a field means."""

import re
from typing import NamedTuple

from erstwhile_extractors.lexicon.words import word_set
from erstwhile_graph.names import snake_case
from erstwhile_graph.predicates import BUILT_IN, DEFAULT_VOCABULARY, EntityType, Predicate, Vocabulary

_BOOKKEEPING = word_set("""
    alias aliases anchor background_color background_image banner checksum claim_key collapsed color comments completion
    confidence cover created created_at created_on creation_date cssclass cssclasses date date_created date_modified
    date_updated dg_home dg_publish doing done draft edited ended_at exclude_from_graph_view featured filters guid
    heading hide icon id image img keywords kind lang language_code last_modified last_updated lastmod later layout
    modification_date modified modified_at name nav_order now observed_at order origin_session_id permalink pinned
    prev_anchor private pub_date pubdate public publish publish_date schema_version scope session_id share sidebar_label
    sidebar_position slug started_at statement sticker tag tags template template_including_parent thumbnail toc todo
    type uid updated updated_at uuid valid_from valid_to valid_until visibility zettel
    created_time desc last_edited last_edited_by last_edited_time
""")
_BOOKKEEPING_PREFIX = re.compile(
    r"(?:erstwhile|logseq|card|query|hl|ls|excalidraw|kanban|banner|sr|obsidian|og|twitter|seo)_"
)
_DISCOURSE = word_set("""
    a abstract action added agenda answer aside assistant attention background bonus bug but caption caution caveat
    changed comment con conclusion cons consequence consequences context correction decision default description details
    disclaimer edit error example examples excerpt explanation faq feat feature finding fix fixed fyi goal hint how
    human idea important improvement info input instructions intent issue lesson me method motivation nb new next note
    notes observation outcome output overview pro problem prompt pros ps purpose q question quote rationale re reason
    recap ref reminder removed request response result results see solution step subject subtitle summary syntax
    takeaway thanks til tip tl_dr tldr topic update usage user warning what when where who why workaround
""")
_LINK_FIELDS = word_set("related related_to relates_to see_also links links_to references source sources up topics")
# The page is the object of these, and the value their subject.
_INVERSES = {
    **dict.fromkeys(("supersedes", "supercedes", "replaces"), "replaced_by"),
    **dict.fromkeys(("members", "team_members"), "member_of"),
    **dict.fromkeys(("owns", "maintains"), "owned_by"),
    **dict.fromkeys(("blocks", "required_by"), "depends_on"),
    "direct_reports": "reports_to",
    "used_by": "uses",
}
_ON_A_PERSON = {
    **dict.fromkeys(("location", "city", "based_in", "based", "home"), "lives_in"),
    **dict.fromkeys(("team", "teams", "squad"), "member_of"),
    "education": "studied_at",
}
# On a thing, `company` is its maker and `title` its name.
_LOOSE_LABELS = word_set("company organisation organization org title position job manager school university likes")


class Meaning(NamedTuple):
    """The predicate that a key stands for. If `inverse`, the value is its subject, as with `members:`."""

    predicate: Predicate
    inverse: bool = False
    plural: bool = False  # the key is, as "authors" is
    key: str = ""  # in snake case

    @property
    def is_built_in(self) -> bool:
        return self.predicate.name in BUILT_IN

    @property
    def is_known(self) -> bool:
        """Whether the predicate is built in or declared in the settings, and not made from the key."""
        return self.predicate.declared or self.is_built_in

    @property
    def value_type(self) -> EntityType:
        return self.predicate.subject if self.inverse else self.predicate.object


def meaning_of(
    label: str, person: bool = False, may_be_person: bool = False, vocabulary: Vocabulary = DEFAULT_VOCABULARY
) -> Meaning | None:
    """What a key means, or None if it says nothing about the world. The flags describe the field's subject."""
    if declared := vocabulary.declared_as(label):
        return Meaning(declared)
    plural = label.casefold().rstrip(":)").endswith("s") and label.casefold() != "boss"
    label = label.replace("(s)", "")
    key = snake_case(label)
    if not key or key[0].isdigit() or key in _DISCOURSE or key in _BOOKKEEPING or _BOOKKEEPING_PREFIX.match(key):
        return None
    if key in _INVERSES or (person and key == "leads"):
        return Meaning(BUILT_IN[_INVERSES.get(key, "led_by")], inverse=True, plural=plural, key=key)
    if person and key in _ON_A_PERSON:
        return Meaning(BUILT_IN[_ON_A_PERSON[key]], plural=plural)
    if key in _LOOSE_LABELS and not (person or may_be_person):
        return None if key == "title" else Meaning(Predicate(key))
    predicate = Predicate(key, many=True) if key in _LINK_FIELDS else vocabulary.labelled(label)
    return Meaning(predicate, plural=plural, key=key)


def is_about_a_person(label: str, vocabulary: Vocabulary, loosely: bool = True) -> bool:
    """Whether only a person can have this key. With `loosely`, keys such as `company` count too."""
    meaning = meaning_of(label, may_be_person=loosely, vocabulary=vocabulary)
    return meaning is not None and meaning.predicate.subject == EntityType.PERSON and not meaning.inverse


def is_discourse(label: str) -> bool:
    """Whether a label only introduces text: "Note", "Summary", "Step 2"."""
    return snake_case(label).rstrip("_0123456789") in _DISCOURSE
