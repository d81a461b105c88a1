"""The phrases that state a fact. A new verb is one line here and one example in `tests/prose/examples`.

A pattern is a slot, a verb in its base form, and what follows. `a|b` is a choice and `[…]` is optional. A pattern
with `be` and a participle also matches without the `be`, as notes leave it out. The slots are:

    {S} {O}   the fact's subject and object. With no {S}, it is the thing under discussion, and with no {O},
              what the subject was last said to have joined.
    {OLD}     an object that ends here         {POST}  a title, with what it is held at or over
    {_}       whoever did it, who is ignored   {S:x}   also passes the test `x`, of `guards.py`

A `#flag` after a pattern sets that field of its `Cue`. Of the patterns that match, the one that reads most words wins,
and then the first.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any


class Aspect(Enum):
    """Whether a cue says that a fact holds, starts, ends, or is true for good."""

    STATE = auto()  # "owns": the past tense says that it is over
    START = auto()  # "took over"
    END = auto()  # "left"
    LASTING = auto()  # "was founded by": true for good, in any tense


@dataclass(frozen=True, slots=True)
class Cue:
    """One phrase that states a predicate, with the flags that refine it."""

    predicate: str
    aspect: Aspect
    pattern: str
    value: str = ""  # the object, where the verb itself names it
    also: str = ""  # further predicates. For an ending, they count only if the value is known.
    status: str = ""  # of the subject, said in the same breath
    denies: bool = False
    repeats: bool = False  # to do it again is no second start
    of_anyone: bool = False  # said alike of a person and of a firm: "is based in"
    ours: bool = False  # of what has no name, it is said of `we`: "alerts are sent via PagerDuty"
    replaces: bool = False  # where `we` did it, the old value is `replaced_by` the new
    of_the_page: bool = False  # counts only in an article on what is led, which is its subject
    everyday: bool = False  # often meant loosely where the writers say it of themselves: "I picked up", "we need"
    of_things: bool = False  # never said of a person: "is written in"
    first_step: bool = False  # on a page and with no date, it tells how a career began: "started as"
    dates_an_event: bool = False  # its object is when it happened, and so no deadline: "was audited on"
    literal: bool = False  # its words stand as they are, and the first need not be a verb
    written: str = ""  # as it stands in the vault's settings, if it comes from there


def _cues(
    predicate: str, state: str = "", start: str = "", end: str = "", lasting: str = "", **extra: Any
) -> list[Cue]:
    tables = zip(Aspect, (state, start, end, lasting), strict=True)
    lines = ((aspect, line.strip().split("  #")) for aspect, table in tables for line in table.splitlines())
    return [_cue(predicate, aspect, pattern, flags, extra) for aspect, (pattern, *flags) in lines if pattern]


def _cue(predicate: str, aspect: Aspect, pattern: str, flags: list[str], extra: dict[str, Any]) -> Cue:
    fields: dict[str, Any] = extra | dict.fromkeys(flags, True)
    return Cue(predicate, aspect, pattern, **fields)


def _status_verbs(**verbs: str) -> list[Cue]:
    return [
        Cue("status", Aspect.START, f"{{_}} {verb.replace('_', ' ')} {{S:work}}", state)
        for verb, state in verbs.items()
    ]


# fmt: off
CUES = (
    *_cues("member_of",
        state="""
            {S} be on|in|with {O:group}
            {S} be a|an {O:membership}
            {S:someone} be part of {O:group}
            {S:someone} belong to {O:group}
            {S} sit|serve|work on|in {O:group}
            {S} play|sing|row for|in {O}
            {S} play|sing with {O:band}
            {S:someone} be involved|active in|with {O:group}
            {S} volunteer at|for|with {O:group}
            {S:someone} play {FIELD} in|for|with {O:group}
            {S} spend {FIELD} with|at {O:club}
            {S:someone} represent {O:club}""",
        start="""
            {S} join|rejoin {O:group} [from {OLD}] [as {POST}]
            {S:person} move|transfer|switch [over|back|on] [from {OLD:group}] to {O:group}
            {S:person} move|transfer|switch [over|back] to {O:group} from {OLD:group}
            {S} leave {OLD:group} for {O:group}
            {S} be elected|appointed|added|admitted|inducted to|into|onto {O:group}
            {S} sign [{FIELD}] [as {POST:bare}] for|with {O:group}
            {S} be signed|drafted|bought|acquired by|for {O:club}
            {S} be traded|loaned|transferred|sold [out] to {O:club}
            {S:someone} return|go [back] to {O:club}
            {S} leave {OLD:group} to join {O:group} [as {POST}]
            {S:someone} debut with|for {O}
            {S:someone} enlist in {O}
            {S:someone} begin|start {FIELD} with|at {O:club}
            {S:someone} agree [to] {FIELD} with {O:club}
            {S:someone} move on loan to {O:club}
            {S:someone} defect to {O:group}
            {O:club} sign|draft {S:someone}
            {S:body} join {O:association}
            {S:body} be accepted into|to {O:association}
            {_} welcome|elect|add|appoint {S:someone} [back] to|onto|into {O:group}
            {S} sign up as a member of {O}""",
        end="""
            {S} leave|quit {O:group}
            {S} be removed from {O:group}
            {S} resign|withdraw|retire from {O:group}
            {S} step|stand down|back|away from {O:group}
            {S} drop out of {O:group}
            {S} roll|rotate|step|come off {O:group}"""),
    *_cues("studied_at",
        state="""
            {S} study [{FIELD}] at {O}
            {S} attend {O:school}
            {S} go to {O:school}
            {S} be educated|enrolled at {O}
            {S:someone} receive|earn|obtain|get|complete|finish|do|hold|have {FIELD:degree} at|from {O}""",
        start="""
            {S:someone} enrol|enroll|matriculate|enter [at|in] {O:school}
            {S:someone} begin|start his|her|my studies at {O}""",
        end="""
            {S} graduate [{FIELD}] [with {FIELD}] from {O}
            {S} drop out of {O:school}
            {S} leave|finish [at] {O:childhood_school}"""),
    *_cues("works_at",
        state="""
            {S} work at|for {O:employer} as {POST}
            {S} work with {O:firm} as {POST}
            {S} work at|for {O:employer}
            {S} work as {POST:bare} at|for|with {O:employer}
            {S:someone} teach|lecture [{FIELD}] at {O:firm}
            {S:someone} teach|lecture as {POST:bare} [in {FIELD}] at {O:firm}
            {S:someone} lead|manage|run|build|head {FIELD:function} at {O:firm}
            {S:someone} work on|in {FIELD} at {O:firm}
            {S:someone} be on the faculty|staff of|at {O}
            {S} be employed by|at {O}
            {S:someone} be at|with {O:firm}
            {S:person} be at|with {O:company}
            {O:firm} employ {S:full_name}""",
        start="""
            {S} join|rejoin {O:employer} [from {OLD}] [as {POST}]
            {S:someone} join the team|folks|crew at {O:employer} [as {POST}]
            {S} start work|working with {O:employer} [as {POST}]
            {S} start [work|working] at {O:employer} [as {POST}]
            {S} go|leave to work at|for {O:employer} [as {POST}]
            {S} start|take|get|land|accept a|my|his|her [new] job|role|position at|with {O} [as {POST}]
            {S} start|take|get|land|accept a|my|his|her [new] job|role|position|post as {POST}
            {S:someone} return to {O:firm} [to work] as {POST}
            {S:someone} return to {O:school}
            {S:someone} join the faculty|staff of|at {O}
            {S:someone} end up [working] at|for {O:firm}
            {S} be hired|recruited by|at {O} [as {POST}]
            {O:firm} hire|recruit {S} [as {POST}]
            {S} leave|quit {OLD:employer} for {O:employer}
            {S} leave|quit {OLD:employer} to join {O:employer} [as {POST}]
            {S:person} move|go|return [back] [from {OLD}] to {O:company} [as {POST}]
            {S:person} come [over] to {O:firm} from {OLD:firm}
            {S:person} move [from {OLD}] to {O:employer} as {POST:known}""",
        end="""
            {S} resign|retire from {O:employer}
            {S} be fired|dismissed|sacked from|by {O}
            {S} be laid|let off|go from|by {O}
            {S} quit|leave|lose my|his|her|their job at {O}"""),
    *_cues("works_at", end="{S} leave|quit {O:employer}", also="member_of lives_in studied_at"),
    *_cues("works_at", end="{S} leave|quit|resign|retire"),
    *_cues("role",
        state="""
            {S} be {POST:known}
            {S} work as {POST}
            {S:someone} serve|act as {POST}
            {S} serve|act as {POST:known}
            {S:someone} hold the post|position|office|role|rank|title of {POST}
            {S:someone} spend {FIELD} as {POST:known}""",
        start="""
            {S} become {POST:known}
            {S} be promoted|demoted [from {OLD}] to {POST}
            {S:someone} be promoted|commissioned|ordained [as] {POST:known}
            {S:someone} be named|appointed|announced|chosen [as] the|his|her successor|replacement to|of|for \
                {OLD:predecessor} as {POST}
            {S:someone} rise to [become] {POST:known}
            {S:someone} rise|advance to the rank|position|post of {POST}
            {S:someone} attain|reach|achieve the rank of {POST}
            {S} be appointed|elected [as] {POST}
            {S} be hired as {POST}
            {S} be welcomed|confirmed|chosen|selected|announced|unveiled|re-elected|reappointed as {POST:known}
            {S} be sworn in as {POST}
            {S:someone} be appointed|elected|promoted to the post|position|office|role|rank of {POST}
            {S:someone} take|assume|accept [on|up|over] the post|position|office|role of {POST}
            {S:someone} return as {POST:known}
            {OLD:predecessor} be replaced|succeeded as {POST} by {S}
            {OLD:predecessor} be replaced|succeeded by {S} as {POST}
            {S} be named|made [as] {POST:known}
            {S:someone} start|join as {POST}  #first_step
            {S} start|join as {POST:known}  #first_step
            {S} take over [from {OLD:predecessor}] as {POST:known} [from {OLD:predecessor}]
            {S} step up|in as {POST}
            {S} replace|succeed {OLD:predecessor} as {POST}
            {S} be appointed|chosen|elected|hired|named to replace|succeed {OLD:predecessor} as {POST}
            {S:someone} debut as {POST:known}
            {_} promote {S:someone} to {POST}
            {_} appoint {S} to|as {POST}
            {_} name|appoint|elect|make {S:before_title} [as] {POST:known}
            {_} hire|welcome|introduce|announce|choose|select {S:someone} as {POST:known}
            {_} bring in {S:someone} as {POST:known}""",
        end="""
            {S} step|stand down|aside|back as {POST}
            {S} resign|retire as {POST}
            {S} resign|retire from the|his|her post|position|office|role of|as {POST}
            {S:someone} be removed|dismissed|sacked|fired|ousted as {POST:known}"""),
    *_cues("reports_to",
        state="""
            {S} report [in] to|into {O}
            {S} answer to {O}
            {S:someone} be managed|supervised by {O}
            {O} manage|line-manage|supervise {S:someone}""",
        start="""
            {S} move under {O}
            {S} have|get a new manager|boss|supervisor ,|:|- {O}"""),
    *_cues("lives_in",
        state="""
            {S} live|reside in {O:place}
            {S:someone} be located in {O}
            {S:someone} be a|an [new|longtime|long-time] resident of {O:place}
            {S:someone} work remotely from {O:geography}
            {S:someone} grow up in {O:place}
            {S:someone} be raised|stationed in {O:place}
            {S:someone} serve in {O:geography}
            {S:someone} spend {FIELD:years} in {O:geography}""",
        start="""
            {S:resident} leave {OLD:geography} for {O}
            {S:resident} settle in {O}
            {S:someone} return to {O:geography}
            {S:someone} be posted to {O:place}"""),
    *_cues("lives_in", of_anyone=True,
        state="""
            {S:someone} be based in {O}
            {S:someone} be based out of {O}""",
        start="""
            {S:resident} move|relocate|emigrate [house|home|back|over|north|south|east|west] [from {OLD}] to {O:place} \
                [from {OLD}]""",
        end="{S:resident} move away|out from|of {O}"),
    *_cues("lives_in", end="{S} leave {O:geography}", also="lives_in works_at"),
    *_cues("married_to",
        state="{S} be married [for {FIELD}] to {O}",
        start="{S} marry|wed [for {FIELD}] [a second|third|fourth time] [,] [to] {O}",
        end="""
            {S} divorce {O}
            {S} divorce [him|her]
            {S} be divorced from {O}"""),
    *_cues("married_to", state="{PAIR} be married", start="{PAIR} marry|wed", end="{PAIR} divorce\n{PAIR} be divorced"),
    *_cues("prefers",
        state="""
            {S} prefer|like|love|enjoy|favour|favor {O}
            {S:someone} have a passion for {O}
            {S} be a [big|huge] fan of {O}""",
        end="{S} go off {O}"),
    *_cues("led_by",
        state="""
            {O} lead|chair|co-chair|co-lead|direct|captain {S:led}
            {O} head [up] {S:led}
            {O:person} run|manage {S:crew}
            {O:person} run {S:company}
            {O:full_name} run|manage {S:distinct}
            {O} be in charge of {S}
            {O:someone} coach|manage {S:club}
            {O:someone} command {S:group}
            {S} be led|chaired|co-chaired|co-led|headed|commanded|coached by {O}
            {S} be under the command|leadership|direction of {O}
            {S} be run|managed by {O:someone}""",
        start="""
            {O:person} take over {S:team} [from {OLD}]
            {O} take over [the] leadership|running|leading of {S} [from {OLD}]
            {O} take charge of {S} [from {OLD}]
            {O} take|assume command|charge of {S}
            {O:someone} be given command|charge of {S}
            {O:someone} replace|succeed {OLD} at the helm|head of {S}
            {O:someone} take the helm|reins of|at {S}
            {O} take over leading|running|chairing {S} [from {OLD}]""",
        end="{O} step down|back from leading|running|chairing {S}"),
    *_cues("led_by", end="{O} step down|back|away from {S:named}", also="led_by owned_by"),
    *_cues("led_by", of_the_page=True,
        start="""
            {OLD:someone} be replaced|succeeded|followed by {O:someone}
            {O:someone} replace|succeed {OLD:someone}
            {O:someone} take over [from {OLD:someone}]
            {O:someone} take|assume command|charge|office"""),
    *_cues("assigned_to",
        start="""
            {S} be assigned|reassigned|re-assigned [from {OLD}] to {O}
            {S} be picked up by {O}
            {S:ticket} be with {O:party}
            {O} pick up {S:task} [from {OLD}]  #everyday
            {O} pick {S:task} up  #everyday
            {O} take [over|on] {S:ticket} [from {OLD}]
            {O} be assigned {S:ticket}
            {S:ticket} be handed|passed [over|off] to {O}
            {_} assign|reassign {S} [from {OLD}] to {O}""",
        end="{O} be unassigned from {S}"),
    *_cues("owned_by",
        state="""
            {O} own|maintain|co-own|co-maintain {S:owned}
            {O} look after {S:work}
            {O} be responsible for {S:owned}
            {S} be owned|maintained|co-owned by {O}
            {S} be looked after by {O}
            {S} be managed|run|operated|supported by {O:group}
            {O:group} run|operate|manage {S:system}
            {O:group} run|operate {S:named}
            {O:party} retain|keep [full|sole] ownership|responsibility of|for {S:owned}
            {S:said} be the responsibility of {O:party}
            {S} be wholly|majority owned by {O}
            {S:work} belong to {O:party}""",
        start="""
            {O} take over [ownership|maintenance] [of] {S} [from {OLD}]
            {O} take {S} over [from {OLD}]
            {O} take over [from {OLD}]
            {O} take|assume [on] [full|complete|sole] ownership of {S} [from {OLD}]
            {O:party} take|assume [on|over] [full|sole] responsibility for {S:owned} [from {OLD}]
            {O} inherit {S:work} [from {OLD}]
            {O:buyer} acquire|buy|purchase {S:buyer} [from {OLD}]
            {S} be taken over by {O}
            {S} be acquired|bought|purchased|inherited [from {OLD}] by [and merged|folded into] {O}
            {S:work} be bequeathed|donated|granted to {O}
            {S} be handed|sold [over|off|back] [from {OLD}] to {O}
            {S} be transferred|passed [over|back] [from {OLD}] to {O:party}
            {S:work} move|pass|go|transfer [over|back] [from {OLD}] to {O:party}
            {OLD} hand [over|off] {S} [over|off|back] to {O}
            {OLD} sell {S:buyer} to {O}
            {S:work} come|pass into the possession|ownership|hands of {O}
            {OLD} pass {S:owned} over|on|back to {O:party}
            {_} hand|transfer [over|off] {S} [over|off|back] [from {OLD}] to {O:party}""",
        end="{O} give up {S:work}"),
    *_cues("created_by",
        lasting="""
            {S} be created|founded|co-founded|written|built|made|authored|developed|designed|started|established by {O}
            {O:maker} create|found|co-found|write|build|author|co-author|develop|establish|invent {S:named}"""),
    *_cues("due",
        state="""
            {S} be due {O}
            {S} be scheduled|set|slated for {O}""",
        start="""
            {S} slip|move|shift [back|out|up|forward] {O:moved}
            {S} be pushed|moved|postponed|delayed|rescheduled|extended|bumped|brought [back|out|up|forward] {O:moved}
            {_} push|move|postpone|schedule|reschedule|extend {S} \
                [back|out|up|forward] {O:moved}"""),
    *_cues("version",
        state="""
            {S} be [back] on|at {O:marked}
            {S} be pinned to|at {O}
            {S} run [on] {O:marked}""",
        start="""
            {S} be upgraded|updated|bumped|downgraded|reverted [from {OLD}] to {O}
            {S} be rolled back [from {OLD}] to {O}
            {S} move|go [back|up] [from {OLD}] to {O:marked}
            {S:work} release|ship {O:marked}
            {_} upgrade|update|bump|downgrade|revert {S} [from {OLD}] to {O}
            {_} upgrade|downgrade [from {OLD}] to {O}
            {_} roll back {S} [from {OLD}] to {O}
            {_} roll {S} back [from {OLD}] to {O}
            {_} release|ship|deploy|tag {S} {O:marked}
            {_} release|announce [the] [immediate|general|official] [release|availability] [of] {RELEASE}
            {_} release|ship|deploy|tag {O:marked} [of {S}]
            {RELEASE} be released|shipped|launched|published|out"""),
    *_cues("version", repeats=True, start="{RELEASE} be deployed"),
    *_cues("uses", state="{S} run on {O:runtime}"),
    *_cues("runs_on",
        state="""
            {S} run on {O}
            {S} run|live|reside in|on {O:platform}
            {S} be served|deployed with|via|from|by|in {O:platform}
            {S} be hosted on {O:host}
            {S} be hosted at|in {O:platform}
            {S:system} be hosted at|in {O:host}
            {S} be hosted by|with|using {O:platform}
            {S:system} be hosted by {O:firm}
            {S} run at|as {O:platform}
            {S} be deployed|hosted|run [via|with|from {FIELD}] as {O:platform}
            {_} use {O:platform} to host|run|serve|deploy {S}
            {O:platform} host {S:named}
            {S} be on {O:platform}
            {_} host|run {S} on {O:platform}""",
        start="""
            {S} move|switch [over|back] [from|off {OLD}] to|onto {O:platform} [from {OLD}]
            {S} be moved [over|back] [from|off {OLD}] to|onto {O:platform} [from {OLD}]
            {S} cut over [from {OLD}] to {O:platform}
            {_} move|switch {S} [over|back] [from|off {OLD}] to|onto {O:platform} [from {OLD}]
            {_} deploy {S} to|on {O:host}""",
        end="{S} move|migrate off [of] {O:platform}"),
    *_cues("runs_on", repeats=True, start="{S} be deployed|redeployed to|on {O:host}"),
    *_cues("runs_on", also="uses",
        start="""
            {S} migrate [over|back] [from|off {OLD}] to|onto {O:platform} [from {OLD}]
            {S} be migrated [over|back] [from|off {OLD}] to|onto {O:platform} [from {OLD}]
            {_} migrate {S} [over|back] [from|off {OLD}] to|onto {O:platform} [from {OLD}]"""),
    *_cues("uses",
        state="""
            {S} use|utilise|utilize|leverage {O}
            {S} use|utilise|utilize|run {FIELD:copy} of {O}
            {S} make [heavy|extensive] use of {O}
            {S} be powered|backed by {O:tool}
            {S} be a|an [early|avid|heavy|happy|daily|long-time|longtime] adopter|user of {O}
            {S} be {O:made_with}
            {S} be based on {O:technology}
            {S} run|self-host {O:technology}
            {S} lean on {O:technology}
            {S:chooser} integrate with {O:technology}
            {O:technology} be used by|in {S:named}
            {S} write|code|program in {O:technology}
            {S} manage|monitor|track|secure|store|handle|host|send|provision|run {FIELD} \
                with|using|via|through|in|on {O:technology}
            {S:chooser} manage|monitor|track|secure|store|handle|send {FIELD} with|using|via|through {O:product}
            {O:technology} power {S:named}""",
        start="""
            {S} adopt|choose {O}
            {S} install|integrate|implement {O:technology}
            {S:chooser} add {O:just_a_technology}
            {S} switch|move|migrate|transition to using {O}
            {S} transition [from {OLD}] to {O:tool}
            {S:chooser} pick|select {O:tool}
            {S} settle|standardise|standardize|decide on {O}
            {S} go with {O}
            {S} opt for {O}
            {S} switch|migrate [over|back] [from {OLD}] to {O} [from {OLD}]
            {S} move [over|back] from|off {OLD:unplaced} to|onto {O:unplaced}
            {S} move|migrate off {OLD} and onto|to {O}
            {_} choose|pick|adopt {O} [over {FIELD}] for {S:linked}
            {S} move [over|back] to {O:tool} [from {OLD}]
            {S:thing} move [over|back] to {O:successor} [from {OLD}]
            {S} be migrated|ported|switched [over] [from {OLD}] to {O}
            {S} be rewritten [from {OLD}] in {O}
            {S} be moved|converted from {OLD:technology} to {O:technology}
            {S} swap [out] {OLD} [out] for|with {O}
            {S} drop|ditch|abandon {OLD} for {O}
            {S} drop|ditch|abandon|retire {OLD} in favour|favor of {O}
            {_} migrate|switch|port {S} [over|back] [from {OLD}] to {O} [from {OLD}]
            {_} move {S} [over|back] to {O:technology} [from {OLD}]
            {_} move {S} [over] from|off {OLD:unplaced} to {O:unplaced}
            {_} rewrite {S} in {O}""",
        end="""
            {S} drop|ditch|abandon|uninstall {O}
            {S} move|migrate|switch away|off [from|of] {O}
            {S} get rid of {O}
            {S:chooser} remove {O:just_a_technology}
            {S} give up on {O}
            {S} phase out {O}""",
        lasting="""
            {S} be written|implemented in {O}  #of_things
            {S} be built|made with|using {O}  #of_things
            {S} be built on [top of] {O}  #of_things
            {S} be built in {O:technology}  #of_things
            {S} build|write|develop|create {FIELD} with|in {O:technology}
            {S} build|write|develop|create|make {FIELD} using {O}"""),
    *_cues("uses", replaces=True, start="{S} replace {OLD} with|by {O}"),
    *_cues("uses", ours=True,
        state="""
            {S} be managed|configured|provisioned|generated|sent|tested|handled|stored with|using|via|by|through|in \
                {O:technology}
            {S} be done|monitored|deployed|rendered with|using|via|by|through|in {O:technology}"""),
    *_cues("depends_on",
        state="""
            {S} depend|rely on|upon {O:dependency}
            {S} require {O:dependency}
            {S:owned} need {O:named}  #everyday
            {S} be blocked by|on {O:dependency}
            {S} be dependent on {O:dependency}
            {S} have a [hard] dependency on {O:dependency}
            {O:named} block {S:named}"""),
    *_cues("depends_on", state="{S} have no [hard] dependency on {O}", denies=True),
    *_cues("located_in", of_anyone=True,
        state="{S} be based in|at {O}",
        start="""
            {S} move|relocate [back] [from {OLD}] to {O:site}
            {S} be moved|relocated|transferred|transported [from {OLD}] to {O:site}"""),
    *_cues("located_in",
        state="""
            {S} be located|headquartered|situated|housed|garrisoned in|at {O}
            {S:named} be in {O:geography}""",
        start="""
            {S:body} be founded|established|formed in {O:geography}
            {S} move|relocate its|their [head] headquarters|hq|office|offices|operations [from {OLD}] to {O}""",
        lasting="""
            {S} be held in|at {O:venue}
            {S} take place in|at {O:venue}"""),
    *_cues("part_of",
        state="""
            {S} be [a] part|component|module|subproject|division of {O:whole}
            {S:named} be a|an [official|graduated|incubating|sandbox|top-level] project of|under|within {O:whole}
            {S} belong to {O:whole}
            {S} sit|fall under|within {O:whole}
            {O:whole} consist of {S:component}
            {O:whole} comprise {S:component}
            {O:whole} be made up of {S:component}
            {O:whole} be composed of {S:component}
            {O:whole} be organised|organized|divided|split into {S:component}""",
        start="""
            {S} be merged|folded|absorbed into {O:whole}
            {S:component} be moved|adopted|incorporated into {O:component}
            {S} become [a] part of {O:whole}
            {_} merge|fold {S:named} into {O:whole}"""),
    *_cues("part_of", also="owned_by",
        state="{S} be a|an [wholly] [owned] subsidiary of {O}",
        start="{S} become a|an [wholly] [owned] subsidiary of {O}"),
    *_cues("replaced_by", status="superseded", start="{S} be superseded|superceded|superceeded by {O}"),
    *_cues("replaced_by", status="deprecated", start="{S} be deprecated in favour|favor of {O}"),
    *_cues("replaced_by",
        start="""
            {S:named} be replaced|succeeded by|with {O:named}
            {S:named} be retired|dropped|abandoned in favour|favor of {O}
            {O:named} replace|supersede {S:named}"""),
    *_cues("@renamed",
        start="""
            {S} be renamed|rebranded [to|as] {O}
            {S:renamed} be called|named {O}
            {S:renamed} be known as {O}
            {S} change its name to {O}
            {_} rename|rebrand {S} to|as {O}"""),
    *_cues("status",
        start="""
            {S:work} be [back|put|marked] [as] {O}
            {S:work} go {O:live}
            {S:work} become {O}
            {S:work} be considered {O}
            {_} put|mark {S:work} [as] {O}"""),
    *_cues("status", value="active",
        start="""
            {S:work} resume
            {S:work} be resumed|unpaused|revived
            {_} resume|unpause {S:work}"""),
    *_cues("status", value="accepted", start="{_} accept {S:numbered}"),
    *_cues("status", value="approved", start="{_} approve {S:numbered}"),
    *_cues("status", value="rejected", start="{_} reject {S:numbered}"),
    *_status_verbs(
        archive="archived", cancel="cancelled", decommission="decommissioned",
        deprecate="deprecated", launch="launched", pause="paused", reopen="reopened", retire="retired",
        shelve="shelved", ship="shipped", shut_down="shut down"),
)
# fmt: on
