"""Classes of English words that both the field and the prose extractor go by."""

import re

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

# Vowel signs and accents that `\w` does not match.
MARKS = r"\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0670\u0900-\u0963\u0981-\u0e4e"
