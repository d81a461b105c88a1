"""Classes of English words that both the field and the prose extractor go by."""

import re
from functools import lru_cache

_WORD = re.compile(r"[^\W_]+")


def word_set(words: str) -> frozenset[str]:
    """The set of the words in a string, for writing word lists."""
    return frozenset(words.split())


def words_in(text: str) -> list[str]:
    """The words of a text, in lower case and without punctuation."""
    return _WORD.findall(text.casefold())


GROUPS = word_set("""
    alliance army assembly association athletic band board caucus chapter choir chorus circle club cohort collective
    committee community confederation congress council crew cyclists department division ensemble faculty fc federation
    force group guard guild harriers lab league movement navy orchestra panel parliament party players pod ramblers
    rangers regiment riders rota rotation rovers runners scouts senate sig singers society squad subcommittee taskforce
    team tribe troupe union unit united wanderers wg
""")
ORGANISATIONS = word_set("""
    ab ag agency airlines analytics associates bank biotech bv capital center centre clinic co company consulting corp
    corporation energy engineering enterprises foods foundation gmbh holdings hospital inc industries institute
    insurance labs limited llc llp logistics ltd media ministry motors museum networks partners pharma plc press
    robotics services software solutions studio studios systems technologies trust ventures works
""")
SCHOOLS = word_set("""
    academy college comprehensive conservatoire conservatory elementary grammar gymnasium high infants institute juniors
    kindergarten lycée nursery polytechnic primary school secondary seminary university
""")
THINGS = word_set("""
    account api app application audit backend bot campaign cli cluster component contract daemon dashboard database db
    engine epic feature framework frontend gateway initiative integration job launch library migration module package
    pilot pipeline platform plugin portal product program programme project proxy queue redesign release repo report
    repository review rollout sdk server service site store suite svc system ticket tool website worker workstream
""")
EVENTS = word_set("""
    call chat conference demo dinner discussion festival hackathon interview kickoff lunch meeting meetup offsite
    retreat retro retrospective session standup summit sync talk webinar wedding workshop
""")
ENVIRONMENTS = {
    **{name: name for name in word_set("production staging development qa uat sandbox preprod canary testing")},
    "prod": "production",
    "dev": "development",
    "stage": "staging",
    "test": "testing",
}
# One of these anywhere in a sentence or a value means that it asserts nothing.
HEDGES = word_set("""
    allegedly assume assuming conceivably depending eg hopefully hypothetically ideally if imagine likely maybe perhaps
    possibly potentially presumably pretend probably reportedly respectively rumor rumored rumors rumour rumoured
    rumours suppose supposedly supposing tbc tbd tentative tentatively unclear unconfirmed unless unlikely unsure
    unverified whether
""")
FUNCTION_WORDS = word_set("""
    a about above across after again against ago all almost along already also although always am among an and another
    any anybody anymore anyone anything are around as at away back be because been before behind being below beside
    besides between both but by can cannot could currently despite did do does doing down during each either else etc
    even ever every everybody everyone everything except few for from had has have having he her here hers him his how
    however i if in including inside instead into is it its just least less like many may me might mine more most much
    must my near neither never no nobody none nor not nothing now of off often on once one only onto or other others our
    ours out outside over own per plus rather same several shall she should since so some somebody someone something
    sometimes soon still such than that the their theirs them then there these they this those though through throughout
    till to together too toward towards under unless unlike until up upon us usually versus very via vs was we were what
    whatever when whenever where whereas whether which while who whoever whom whose why will with within without would
    yet you your yours
""")

NAME_PARTICLES = word_set("al bin da de del della den der di du el la le ten ter van von y")
_NOT_IN_A_PERSONS_NAME = GROUPS | ORGANISATIONS | SCHOOLS | THINGS | EVENTS
# Vowel signs and accents that `\w` does not match.
MARKS = r"\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0670\u0900-\u0963\u0981-\u0e4e"
_NAME_WORD = re.compile(rf"(?:[^\W\d_]|[{MARKS}'’.-])+")
# "KubeVirt", but not "McAdam".
_CAMEL_CASE = re.compile(r"(?<!Mc)(?<!Mac)(?<!Van)(?<!Fitz)(?<!\b[DL][aeiu])(?<=[a-z])[A-Z]")


def is_group(name: str) -> bool:
    """Whether a name is that of a team, club or committee: "Search team", "SIG Storage"."""
    words = words_in(name.partition(" of ")[0].partition(" for ")[0])
    prefixed = words[:1] and words[0] in ("team", "squad", "sig", "wg", "fc", "club")
    return len(words) > 1 and (
        words[-1] in GROUPS or bool(prefixed and (len(words) == 2 or name.split()[-1][0].isupper()))
    )


def is_organisation(name: str) -> bool:
    """Whether a name looks like that of a company or a school."""
    return not (ORGANISATIONS | SCHOOLS).isdisjoint(words_in(name)) or "&" in name or name.endswith(("omics", "onics"))


@lru_cache(maxsize=4096)
def could_be_person(name: str) -> bool:
    """Whether a name has the shape of a person's: a handle, or up to four capitalised words."""
    if re.fullmatch(r"@[\w.-]+", name):
        return True
    parts = [part for part in name.split() if part not in NAME_PARTICLES]
    shaped = all(_NAME_WORD.fullmatch(part) and not part[0].islower() for part in parts)
    has_acronym = any(re.search(r"[A-Z]{3}|[A-Z]{2}[a-z]", part) for part in parts) or re.search(r" [A-Z]{2}$", name)
    if not shaped or has_acronym or _CAMEL_CASE.search(name) or not 0 < len(parts) <= 4:
        return False
    words = words_in(name)
    return _NOT_IN_A_PERSONS_NAME.isdisjoint(words[:1] + words[-1:])


def are_initials_of(letters: str, name: str) -> bool:
    """Whether the letters are the initials of a name, with or without a middle name."""
    is_shaped = 2 <= len(letters) <= 4 and letters[-1].isupper()
    return is_shaped and letters[0] == name[0] and letters[-1] in re.findall(r"\b\w", name)[1:]


def first_name_of(name: str) -> str | None:
    """The first name, if this looks like a person's full name."""
    parts = [part for part in name.split() if part.rstrip(".") not in ("Dr", "Prof", "Mr", "Mrs", "Ms", "Sir")]
    is_full = 1 < sum(part not in NAME_PARTICLES for part in parts) <= 3
    return parts[0] if is_full and len(parts[0].rstrip(".")) > 1 and could_be_person(name) else None
