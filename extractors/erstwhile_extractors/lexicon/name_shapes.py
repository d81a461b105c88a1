"""Tells by its shape whether a name is that of a person or a group."""

import re
import unicodedata
from functools import lru_cache

from erstwhile_extractors.lexicon.words import EVENTS, GROUPS, MARKS, ORGANISATIONS, SCHOOLS, THINGS, word_set, words_in

# A sign that capitalised words are a person's name.
_GIVEN_NAMES = word_set("""
    aaron abby abdul abigail adam adrian adriana ahmad ahmed aidan aisha akira alan albert alberto alejandro alessandro
    alex alexander alexandra alexandre alexei alfred ali alice alicia alison allison amanda amelia amir amit amy ana
    anand anders andre andrea andreas andrei andres andrew andy angela angelo anil anita ankit ann anna anne annie
    anthony antoine anton antonio arjun arnaud arnold arthur arun ashley barbara barry becky ben benjamin bernard beth
    betty bill billy bjorn blake bob bobby boris brad bradley brandon brenda brendan brett brian bruce bruno bryan caleb
    cameron camille carl carla carlos carol caroline carolyn casey catherine chad charles charlie charlotte chen chloe
    chris christian christina christine christoph christopher cindy claire clara clark claudia clayton cliff colin
    connor corey craig cynthia dale damian dan dana daniel daniela danielle danny darren dave david dawn dean debbie
    deborah deepak dennis derek diana diane dick diego dmitry dominic don donald donna doug douglas drew dylan earl ed
    eddie edgar eduardo edward elena eli elias elizabeth ella ellen emil emily emma eric erica erik erin ernest ernst
    esther ethan eugene eva evan fabian fatima federico felipe felix fernando fiona florian frances francesco francis
    francisco francois frank franz fred frederick friedrich gabe gabriel gail gareth gary gavin gene geoff georg george
    gerald gerhard gina giovanni giuseppe glenn gordon grace graham grant greg gregory guido guillaume gustav guy hannah
    hans harold harry hassan heather heidi heinrich helen henri henrik henry herbert hermann hiroshi holly howard hugh
    ian igor ines ingrid irene isaac isabel ivan jack jackie jacob jacques jaime jake james jamie jan jane janet jared
    jason javier jay jean jeff jeffrey jen jenna jennifer jenny jens jeremy jerry jess jesse jessica jill jim jimmy joan
    joanna joao joe joel johan johann johannes john johnny jon jonas jonathan jorge jose josef joseph josh joshua joy
    joyce juan judith judy julian julie julien justin kai karen karl kat kate katherine kathleen kathy katie katrin
    keith kelly ken kenneth kevin kim kirk klaus kris kristen kurt kyle lance larry lars laura lauren laurent lawrence
    leah lee leo leon leonard leslie lewis liam lily linda lisa liz lorenzo lori louis louise luca lucas lucy luigi luis
    lukas luke lydia lynn maggie manuel marc marcel marco marcus margaret maria marie marina mario mark marta martha
    martin marty mary mason mateo matt matteo matthew matthias maurice max maya megan mehdi melanie melissa mia michael
    michel michele michelle miguel mike mikhail miles mohamed mohammed molly monica muhammad myles nadia nancy naomi
    natalia natalie nate nathan neil nicholas nick nicolas nicole nikhil nikita niko nikolai nils nina noah nora norman
    olga oliver olivia olivier omar oscar otto owen pablo pam paolo pat patricia patrick paul paula pavel pedro peggy
    penny pete peter phil philip philipp philippe phillip pierre piotr pooja priya rachel rafael rahul raj rajesh ralph
    randy raphael ravi ray raymond rebecca rene ricardo rich richard rick rita rob robert roberto robin rod rodrigo
    roger rohit roland ron ronald rosa rose ross roy rudolf russ russell ruth ryan sally sam samantha samuel sandra
    sandy sanjay sara sarah scott sean sebastian sergei sergey sergio seth shane shannon sharon shawn silvia simon sofia
    sonia sophia sophie stan stanley stefan stefano stephanie stephen steve steven stuart sue sunil susan sven sylvia
    tanya tara ted teresa terry theo theodore thomas tiffany tim timothy tina tobias toby todd tom tomas tommy tony
    tracy trevor troy tyler valerie vanessa vera victor victoria vijay viktor vincent vladimir walter wang warren wayne
    wei wendy werner wilhelm will william wolfgang xavier yuki yuri zach zachary zoe
""")


NAME_PARTICLES = word_set("al bin da de del della den der di du el la le ten ter van von y")
_NOT_IN_A_PERSONS_NAME = GROUPS | ORGANISATIONS | SCHOOLS | THINGS | EVENTS
_NAME_WORD = re.compile(rf"(?:[^\W\d_]|[{MARKS}'’.-])+")
# "KubeVirt", but not "McAdam".
_CAMEL_CASE = re.compile(r"(?<!Mc)(?<!Mac)(?<!Van)(?<!Fitz)(?<!\b[DL][aeiu])(?<=[a-z])[A-Z]")


def is_given_name(word: str) -> bool:
    """Whether a word is a common given name. It is only a sign of a person: nothing else is guessed from it."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", word.partition("-")[0]) if not unicodedata.combining(c))
    return word[:1].isupper() and bare.casefold() in _GIVEN_NAMES


def is_group(name: str) -> bool:
    """Whether a name is that of a team, club or committee: "Search team", "SIG Storage"."""
    words = words_in(name.partition(" of ")[0].partition(" for ")[0])
    if len(words) < 2:
        return False
    prefixed = words[0] in ("team", "squad", "sig", "wg", "fc", "club")
    return words[-1] in GROUPS or (prefixed and (len(words) == 2 or name.split()[-1][0].isupper()))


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


def first_name_of(name: str) -> str | None:
    """The first name, if this looks like a person's full name."""
    parts = [part for part in name.split() if part.rstrip(".") not in ("Dr", "Prof", "Mr", "Mrs", "Ms", "Sir")]
    is_full = 1 < sum(part not in NAME_PARTICLES for part in parts) <= 3
    return parts[0] if is_full and len(parts[0].rstrip(".")) > 1 and could_be_person(name) else None
