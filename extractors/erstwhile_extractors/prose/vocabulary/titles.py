"""The nouns of titles, and what each says of the thing that it is held over."""

from erstwhile_extractors.lexicon.words import word_set
from erstwhile_extractors.prose.vocabulary.lexicon import JOBS

# These lead their holder, and are a role as well.
OFFICES = word_set("""
    captain ceo chancellor coach commandant commander coordinator director director-general editor-in-chief governor
    head headmaster headmistress manager mayor pi premier president principal rector ruler secretary-general
    superintendent vice-chancellor warden
""")
# The holder is the subject: "the owner of X" is a fact about X.
OVER = {
    **dict.fromkeys(word_set("owner co-owner maintainer co-maintainer"), "owned_by"),
    **dict.fromkeys(word_set("lead co-lead leader chair co-chair chairman chairperson chairwoman") | OFFICES, "led_by"),
    **dict.fromkeys(
        word_set("founder co-founder cofounder author co-author creator co-creator inventor"), "created_by"
    ),
    **dict.fromkeys(word_set("wife husband spouse"), "married_to"),
    **dict.fromkeys(word_set("boss supervisor"), "reports_to"),
    "assignee": "assigned_to",
}
RELATIONAL_NOUNS = frozenset(OVER) | {"member"}
ONLY_RELATIONS = (RELATIONAL_NOUNS - JOBS - OFFICES) | {"lead", "head"}
# The design lead or the creative director of a thing does not lead it, but its acting director does.
OF_THE_WHOLE = word_set("""
    acting caretaker chief club engineering executive first-team general group head interim lord managing national party
    program programme project team tech technical
""")
_SPELLED_OUT = {"chief executive": "ceo", "chief executive officer": "ceo", "commanding officer": "commander"}
_PLURALS = {
    "chairmen": "chairman",
    "chairwomen": "chairwoman",
    "editors-in-chief": "editor-in-chief",
    "coaches": "coach",
}
_TITLE_WORDS = JOBS | RELATIONAL_NOUNS


def singular(word: str) -> str:
    """The singular of a title's noun. Other words stay as they are."""
    return _PLURALS.get(word) or (word[:-1] if word.endswith("s") and word[:-1] in _TITLE_WORDS else word)


def is_title_word(word: str) -> bool:
    """Whether a word is the noun of a job title, such as "engineer" or "owner"."""
    word = word.rpartition("/")[2]
    return word in _TITLE_WORDS or singular(word) in RELATIONAL_NOUNS or word.endswith(("-general", "ologist", "ician"))


def leads(title: str) -> bool:
    """Whether someone with this title leads the whole of what it is held over."""
    *before, head = title.casefold().split() or [""]
    *before, head = _SPELLED_OUT.get(plain := " ".join([*before, singular(head)]), plain).split() or [""]
    is_whole = OF_THE_WHOLE.issuperset(before) and OVER.get(head) == "led_by"
    return is_whole or (before == ["lead"] and head in ("developer", "maintainer"))
