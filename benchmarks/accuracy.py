"""Measures accuracy on a labelled set, and prints the figures as one line of JSON.

The module named after each set gives its format and what counts as right.
"""

import argparse
import json
from pathlib import Path

import yaml
from dates import score_dates
from passages import score_passages
from scoring import Part, Score, read_rows
from stories import score_stories
from timeqa import score_timeqa
from vaults import score_vaults

from erstwhile import ErstwhileError
from erstwhile.frontends.cli.terminal import say

_SCORERS_OF_ROWS = {"passages": score_passages, "timeqa": score_timeqa, "dates": score_dates, "vaults": score_vaults}


def score(name: str, path: Path, part: Part) -> Score:
    return score_stories(path) if name == "stories" else _SCORERS_OF_ROWS[name](read_rows(path, part))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=["stories", *_SCORERS_OF_ROWS])
    parser.add_argument("path", type=Path, help="a folder of stories, or a file of JSON lines")
    parser.add_argument("--misses", action="store_true", help="print each miss first")
    parser.add_argument("--part", choices=["tuned", "aside"], help="every third row is set aside; the default is all")
    options = parser.parse_args(arguments)
    if options.part and options.set == "stories":
        parser.error("no stories are set aside, so --part does not apply")
    try:
        result = score(options.set, options.path, options.part)
    except KeyError as error:
        parser.error(f"{options.path}: a case has no {error}, so it is not in the format of {options.set}")
    except (OSError, ValueError, TypeError, yaml.YAMLError, ErstwhileError) as error:
        parser.error(f"{options.path}: {error}")
    for miss in result.misses if options.misses else ():
        say(miss)
    print(json.dumps({"set": options.set, **({"part": options.part} if options.part else {}), **result.figures}))


if __name__ == "__main__":
    main()
