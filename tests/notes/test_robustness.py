"""No text makes an extractor fail. Seeded jumbles of words that state facts reach corners that real notes rarely do."""

import re
from random import Random

import pytest

CUES = """
    owns owned maintains leads led manages reports works joined left hired quit moved lives based took over handed
    uses switched migrated replaced dropped runs hosted depends requires built created founded renamed due postponed
    upgraded released deprecated cancelled decided chose prefers likes studied married promoted became member
"""
PIECES = """
    Ana Ruiz Raj Atlas [[Atlas]] [[Ana|A]] [[#part]] [x](a.md) [](b) `code` `` The the the API service team it It its he
    She they We I my 's is is was has been not no longer will and and , , , . . ; : - ( ) " to to from at of as on in by
    since until yesterday March 3 2025 2025-03-04 03/04/2025 31/31 0001-01-01 9999-12-31 v2.1 $40k 09:30 manager CEO
    owner deadline status paused ⟦private⟧ ~~ ** :: [a:: b] | @ana #1 📅 é İ 山田 <b> <x> {{y}} %% \\
"""
OPENINGS = (
    "",
    "",
    "- ",
    "- [ ] ",
    "  - ",
    "## ",
    "> ",
    "Owner: ",
    "due:: ",
    "Status: ",
    "- [lead] @",
    "| a | Owner |\n|-|-|\n| ",
)
PATHS = ("Atlas.md", "people/Ana Ruiz.md", "daily/2025-06-10.md", "meetings/9999-12-31 Sync.md", "adr/0001-x.md")


@pytest.mark.parametrize("seed", range(10))
def test_jumbles_give_claims_that_quote_their_lines(seed, read):
    random, cues, pieces, claims = Random(seed), CUES.split(), PIECES.split(), 0
    for _ in range(40):
        lines = []
        for _ in range(8):
            words = [random.choice(cues if random.random() < 0.2 else pieces) for _ in range(random.randint(1, 9))]
            lines += [random.choice(OPENINGS) + " ".join(words)] + [""] * random.randint(0, 1)
        text = "\n".join(lines)
        for claim in read(random.choice(PATHS), text).claims:
            claims += not claim.is_naming
            assert claim.is_naming or claim.quote in "\n".join(text.split("\n")[claim.lines[0] - 1 : claim.lines[1]])
    assert claims


NAMELESS = (
    "[]()",
    "[ ](a.md)",
    "[x](%20.md)",
    "[[A| ]]",
    "[[-]]",
    "[[#]]",
    "` `",
    "`-`",
    '" "',
    "** **",
    "__",
    "🎉",
    "\u3000",
)
SENTENCES = (
    "N use Notion.",
    "We use N.",
    "Decision: use N",
    "Ana Ruiz moved to N.",
    "Raj Patel has taken over N.",
    "Ana Ruiz handed the vendor list to N.",
    "N is now on v2.3.",
    "Senior Engineer at N since 2022",
    "Atlas uses:\n- N",
    "Attendees:\n- N (N)",
    "## Tech stack\n- N: N",
    "[name=N] I joined N last week.",
    "**N** Hello, I am a nurse.",
)


@pytest.mark.parametrize("name", NAMELESS)
def test_what_has_no_letter_is_no_name_and_breaks_no_rule(name, read):
    for path in ("people/Ana Ruiz.md", "meetings/2025-06-10 Sync.md"):
        for sentence in SENTENCES:
            claims = read(path, re.sub(r"\bN\b", name, sentence)).claims
            names = [end for claim in claims if claim.extractor == "prose" for end in (claim.subject, claim.object)]
            assert all(any(map(str.isalnum, end)) for end in names), sentence


@pytest.mark.parametrize("line", ["\x1b[32mAna Ruiz owns Atlas.\x1b[0m", "owner:: \x1b[1;32mAna Ruiz\x1b[m\x1b[K"])
def test_colour_codes_from_a_terminal_are_no_part_of_a_name(line, read):
    claims = [claim for claim in read("Atlas.md", line).claims if not claim.is_naming]
    assert [(claim.subject, claim.object) for claim in claims] == [("Atlas", "Ana Ruiz")]
