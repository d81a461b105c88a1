"""The words that name a status."""

import re

_STATES = re.compile(
    r"""(?: abandoned | accepted | active | approved | archived | at\ risk | blocked | cancell?ed | closed | completed?
        | decommissioned | deferred | delayed | deprecated | disbanded | discontinued | dissolved | done | dormant
        | end.of.life | finished | frozen | generally\ available
        | in\ (?:alpha|beta|draft|maintenance(?:\ mode)?|progress|review|the\ works)
        | inactive | launched | live | merged | mothballed | not\ started | obsolete | off\ track | on\ hold | on\ ice
        | on\ track | parked | paused | postponed | proposed | published | rejected | reopened | resolved | retired
        | scrapped | shelved | shipped | shut\ down | stalled | submitted | sunset | super[sc]eded | suspended
        | under\ review | underway | unmaintained | unsupported | withdrawn )(?![\w-])""",
    re.IGNORECASE | re.VERBOSE,
)


def state_at(text: str) -> str | None:
    """The status that a text starts with, such as "on hold", if any."""
    match = _STATES.match(text)
    return match[0] if match else None
