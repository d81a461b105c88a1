"""Tests that a cue can put on a name, where one verb has several meanings: "joined Acme", "joined the choir"."""

import re
from collections.abc import Callable

from erstwhile_extractors.lexicon.name_shapes import could_be_person, first_name_of, is_group, is_organisation
from erstwhile_extractors.lexicon.words import ENVIRONMENTS, EVENTS, GROUPS, SCHOOLS, THINGS, word_set, words_in
from erstwhile_extractors.prose.names.descriptions import SIDES
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.vocabulary import technologies
from erstwhile_extractors.prose.vocabulary.lexicon import ABSTRACT, EVERYDAY, FIRMS, is_well_known_place
from erstwhile_extractors.prose.vocabulary.technologies import BUILDING_BLOCKS, KINDS_OF_TOOL, PLATFORMS, is_technology
from erstwhile_graph.names import ME, WE

_SITES = word_set("""
    arena bay building campus castle cathedral center centre church floor gallery hall hospital hotel lab library museum
    office palace park road room site square stadium street theater theatre warehouse wing
""")
_TICKET = re.compile(r"^[A-Z]+-\d+$|#\d+$|\b(?:ticket|task|issue|bug)\b")
_PUPILS_LEAVE = word_set("elementary high infants juniors kindergarten primary")
_ASSOCIATIONS = word_set("alliance association confederation consortium federation foundation")
_CLUBS = word_set("afc albion athletic fc rovers united wanderers")
_HOSTS = word_set("cloud cluster clusters environment host infrastructure instance instances node nodes server servers")
_STAGES = word_set("alpha beta ga lts preview rc stable")
_NO_VENUE = word_set("""
    april august december february folder folders january july june march may november october september
""")
_BRANCHES = word_set("main master trunk develop head core")


_KINDS_OF_WORK = word_set("article book essay issue paper poc post pr source talk thread video")
EVENT_NAME = re.compile(r"[a-zA-Z](?:Con|Conf|Camp|Fest|Summit)\b|\b(?:Conference|Expo|Festival|Summit|Symposium)\b")


def is_any_work(name: Name, referents: Referents) -> bool:
    """Whether a name tells only what kind of thing was made, and not which: "book", "a great talk"."""
    if name.is_page or name.is_inferred:
        return False
    words = name.text.split()
    is_described = len(words) > 1 and referents.english.is_plain(name.text) and words[-1].islower()
    is_a_kind = _head(name) in _KINDS_OF_WORK and (len(words) <= 2 or words[-1].islower())
    is_wiki_page = name.phrase is not None and name.phrase.marked and referents.is_linked(name.text)
    is_vague = is_described and _head(name) in EVERYDAY | {"tool"}
    return (is_a_kind or is_vague or "talk" in words) and not is_wiki_page


def _head(name: Name) -> str:
    return (words_in(name.text) or [""])[-1]


def _group(name: Name, referents: Referents) -> bool:
    articled = name.phrase is not None and name.phrase.determiner == "the"
    plural = articled and name.text.endswith("s") and name.text[0].isupper()
    plural = plural and not is_organisation(name.text)  # "the Fellside Runners"
    page_is_team = name.text == referents.note.name and bool({"team", "teams"} & referents.note.labels)
    # "The Compost Working Group" is joined, but "Corvane Group" is a firm.
    may_be_a_firm = not articled and re.fullmatch(r"\w+ Group", name.text)
    firm = may_be_a_firm and not referents.english.is_word(name.text.split()[0])
    kind = name.phrase.kind if name.phrase else ""
    return (is_group(name.text) and not firm) or plural or page_is_team or kind in GROUPS or _club(name, referents)


def _employer(name: Name, referents: Referents) -> bool:
    other = (
        _group(name, referents)
        or _head(name) in EVENTS | THINGS | _PUPILS_LEAVE | {"camp", "conf", "expo", "week"}
        or (name.text.casefold().split()[0] in BUILDING_BLOCKS and not _company(name, referents))
        or name.text.casefold() in ("home", "zoom")
        or EVENT_NAME.search(name.text)
        or _is_numbered(name)
    )
    return not (other or is_well_known_place(name.text) or referents.people.is_declared(name.text))


def _platform(name: Name, referents: Referents) -> bool:
    return not PLATFORMS.isdisjoint(name.text.casefold().split()) or bool(name.phrase and name.phrase.head in _HOSTS)


def _tool(name: Name, referents: Referents) -> bool:
    coded = name.phrase is not None and name.phrase.marked and name.text.islower()
    return coded or is_technology(name.text) or bool(re.search(r"[a-z][A-Z]|\.\w", name.text))


def _club(name: Name, referents: Referents) -> bool:
    """A side that one signs for or coaches."""
    kind = name.phrase.kind if name.phrase else ""
    is_sporting = referents.portrait.is_sporting and name.is_proper and not referents.people.is_surely_someone(name)
    return is_sporting or kind in SIDES or (name.is_proper and not _CLUBS.isdisjoint(words_in(name.text)))


def _place(name: Name, referents: Referents) -> bool:
    if _tool(name, referents) or is_organisation(name.text) or _group(name, referents) or _company(name, referents):
        return False
    if _is_numbered(name) or (name.text.isupper() and not is_well_known_place(name.text)):
        return False
    return _head(name) not in THINGS | EVENTS | ENVIRONMENTS.keys() and not referents.people.is_declared(name.text)


def _person(name: Name, referents: Referents) -> bool:
    return referents.people.may_be_person(name.text) and name.text != WE


def _resident(name: Name, referents: Referents) -> bool:
    words = name.text.split()
    plain_words = len(words) > 1 and all(map(referents.english.is_word, words))
    return _person(name, referents) and (not plain_words or referents.people.is_someone(name.text))


def _work(name: Name, referents: Referents) -> bool:
    """Something that can have a status or an owner."""
    phrase = name.phrase
    if name.text == WE or referents.people.is_declared(name.text):
        return False
    if phrase is None or phrase.pronoun or phrase.marked or _head(name) in THINGS or re.search(r"\d", name.text):
        return True
    if phrase.proper:
        return not referents.people.is_someone(name.text, strictly=True)
    plural = phrase.head.endswith("s") and not phrase.head.endswith("ss") and not phrase.determiner
    return len(phrase.words) > 1 and not plural if referents.english.is_word(phrase.head) else True


def _owned(name: Name, referents: Referents) -> bool:
    described = _named(name, referents) or bool(name.phrase and name.phrase.determiner)
    return (_work(name, referents) and described) or _is_bare_name(name, referents)


def _is_bare_name(name: Name, referents: Referents) -> bool:
    """Services are often called by a plain word in lower case. In a manual, such a word is more likely just a word."""
    is_one_word = name.phrase is not None and not name.phrase.determiner and name.text.isalpha()
    is_dated = referents.note.date is not None or referents.in_dated_entry
    return is_one_word and is_dated and not ABSTRACT.fullmatch(name.text)


def _named(name: Name, referents: Referents) -> bool:
    is_proper = name.is_proper and not re.search(r"^[a-z]+s/|^[A-Z]{2,}s$", name.text)  # "issues/PRs"
    return (is_proper or _head(name) in THINGS or "-" in name.text) and _work(name, referents)


def _dependency(name: Name, referents: Referents) -> bool:
    is_coined = " " not in name.text and not referents.english.is_word(name.text)
    return _named(name, referents) or is_coined or _is_bare_name(name, referents)


def _company(name: Name, referents: Referents) -> bool:
    is_a_firm = is_organisation(name.text) and not is_group(name.text) and not name.text.islower()
    return is_a_firm or name.text.casefold() in FIRMS | {"red hat"}


def _task(name: Name, referents: Referents) -> bool:
    """One also picks up children and parcels."""
    phrase = name.phrase
    described = phrase is not None and (phrase.marked or not phrase.proper or bool(phrase.determiner))
    return _work(name, referents) and (described or not could_be_person(name.text))


def _is_numbered(name: Name) -> bool:
    """ "9am", "Room 4"."""
    return bool(re.match(r"\d+(?::|[ap]m\b)", name.text)) or _head(name).isdigit()


def _firm(name: Name, referents: Referents) -> bool:
    return name.is_proper and _employer(name, referents) and not referents.people.is_someone(name.text, strictly=True)


def _someone(name: Name, referents: Referents) -> bool:
    return referents.people.is_surely_someone(name) or referents.people.is_someone(name.text)


def _party(name: Name, referents: Referents) -> bool:
    return is_group(name.text) or _someone(name, referents)


def _body(name: Name, referents: Referents) -> bool:
    return name.is_proper and not _someone(name, referents)


def _maker(name: Name, referents: Referents) -> bool:
    coined = could_be_person(name.text) and not _tool(name, referents) and not referents.english.is_word(name.text)
    return name.text == WE or _party(name, referents) or _company(name, referents) or (coined and " " not in name.text)


def _led(name: Name, referents: Referents) -> bool:
    thing = _owned(name, referents) and _head(name) not in EVENTS | {"account"}
    return _group(name, referents) or (thing and not referents.people.is_declared(name.text))


def _distinct(name: Name, referents: Referents) -> bool:
    """One runs a team or a named project, and tests or scripts in another sense."""
    is_named = referents.is_distinct(name) and not _tool(name, referents) and not name.text.islower()
    is_named &= _head(name) not in ("suite", "test", "tests", "tool") and not name.is_inferred
    return _led(name, referents) and (is_named or is_group(name.text) or _head(name) in ("project", "service"))


def _band(name: Name, referents: Referents) -> bool:
    """One also plays with a toy or a friend."""
    return _club(name, referents) or _group(name, referents) or referents.portrait.is_person


def _system(name: Name, referents: Referents) -> bool:
    is_of_a_kind = _head(name) in THINGS or bool(name.phrase and name.phrase.kind in THINGS | KINDS_OF_TOOL)
    return (is_of_a_kind or is_technology(name.text)) and _owned(name, referents)


def _product(name: Name, referents: Referents) -> bool:
    """What is linked to on the web, and is neither a person nor a document."""
    is_linked = name.phrase is not None and name.phrase.marked and not name.phrase.determiner
    return is_linked and len(name.text.split()) <= 2 and not _party(name, referents) and name.text[0].isupper()


def _employee(name: Name, referents: Referents) -> bool:
    is_a_thing = _company(name, referents) or is_technology(name.text) or _head(name) in THINGS
    is_plural = " " not in name.text and referents.english.is_plural(name.text.casefold())
    is_a_verb = name.text.split()[0].endswith("ing") and referents.english.is_plain(name.text)
    return referents.people.is_someone(name.text) or not (is_a_thing or is_plural or is_a_verb)


def _site(name: Name, referents: Referents) -> bool:
    is_a_building = (name.is_proper and not _SITES.isdisjoint(words_in(name.text))) or _head(name) == "office"
    return is_a_building or is_well_known_place(name.text)


def _unplaced(name: Name, referents: Referents) -> bool:
    is_a_stage = name.text.casefold() in ENVIRONMENTS.keys() | _STAGES
    return not (is_a_stage or _site(name, referents) or is_group(name.text))


def _whole(name: Name, referents: Referents) -> bool:
    named = name.is_proper or _head(name) in THINGS or is_group(name.text)
    return named and name.text.casefold() not in _BRANCHES


GUARDS: dict[str, Callable[[Name, Referents], bool]] = {
    "association": lambda name, referents: not _ASSOCIATIONS.isdisjoint(words_in(name.text)),
    "band": _band,
    "before_title": _someone,
    "body": _body,
    "buyer": lambda name, referents: name.is_proper and not referents.people.is_surely_someone(name),
    "childhood_school": lambda name, referents: _head(name) in _PUPILS_LEAVE,
    "chooser": lambda name, referents: name.text in (ME, WE) or not referents.people.is_someone(name.text),
    "club": _club,
    "company": _company,
    "component": lambda name, referents: _body(name, referents) and not name.text[0].isdigit(),
    "crew": lambda name, referents: is_group(name.text) or (_group(name, referents) and name.is_proper),
    "dependency": _dependency,
    "distinct": _distinct,
    "employee": _employee,
    "employer": _employer,
    "firm": _firm,
    "full_name": lambda name, referents: _someone(name, referents) or first_name_of(name.text) is not None,
    "geography": lambda name, referents: is_well_known_place(name.text),
    "group": _group,
    "host": lambda name, referents: (
        name.text.casefold() not in ENVIRONMENTS and not referents.people.is_declared(name.text)
    ),
    "just_a_technology": lambda name, referents: (
        is_technology(name.text) and name.phrase is not None and name.phrase.proper
    ),
    "led": _led,
    "linked": lambda name, referents: name.phrase is not None and name.phrase.marked,
    "made_with": lambda name, referents: name.text.casefold().split()[0].removesuffix("-on-rails") in BUILDING_BLOCKS,
    "maker": _maker,
    "membership": lambda name, referents: _group(name, referents) and not name.text.islower(),
    "named": _named,
    "numbered": lambda name, referents: name.is_proper and bool(re.fullmatch(r"[A-Z]{2,5}[ -]?\d+", name.text)),
    "owned": _owned,
    "party": _party,
    "person": _person,
    "place": _place,
    "platform": _platform,
    "product": _product,
    "resident": _resident,
    "runtime": lambda name, referents: name.text.casefold().split()[0] in technologies.RUNTIMES,
    "said": lambda name, referents: not name.is_inferred,
    "school": lambda name, referents: not SCHOOLS.isdisjoint(words_in(name.text)),
    "site": _site,
    "someone": _someone,
    "successor": lambda name, referents: _unplaced(name, referents) and not name.text.islower(),
    "system": _system,
    "task": _task,
    "team": lambda name, referents: _group(name, referents) and _head(name) not in ("rota", "rotation"),
    "technology": lambda name, referents: is_technology(name.text),
    "thing": lambda name, referents: not _resident(name, referents) and name.text != WE,
    "ticket": lambda name, referents: bool(_TICKET.search(name.text)),
    "tool": _tool,
    "unplaced": _unplaced,
    "venue": lambda name, referents: not name.text[0].isdigit() and _head(name) not in THINGS | _NO_VENUE,
    "whole": _whole,
    "work": _work,
}
