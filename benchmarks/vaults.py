"""Scores questions about whole collections of notes: `{repo, commit, folders, ask}`.

`$MIRRORS/OWNER+NAME/repo` must be a clone of each. A question is `{subject or object, predicate, as_of, expect,
reject}`, with lists of spellings for names. It is right if every expected value comes back and no rejected one. It
misleads if a rejected one does, or if a predicate with one value at a time gives only unexpected ones.

With `question` and `evidence: [{path, lines}]`, it is also put to `search` and `ask` in its own words. One of five hits
must cover some evidence, and every expected value must stand in the first 2,000 characters of the reply.
"""

import os
import subprocess
from pathlib import Path

from matching import is_one_of
from scoring import Row, Score, ratio
from scratch import READ_AT, answers_to, vault_after

from erstwhile import Vault
from erstwhile_graph.predicates import BUILT_IN


def score_vaults(rows: list[Row]) -> Score:
    asked, misled, misses, replies = 0, 0, [], []
    for row in rows:
        with vault_after([(READ_AT, _notes_in(row))]) as vault:
            for ask in row["ask"]:
                end = "subject" if "subject" in ask else "object"
                got = {value for name in ask[end] for value in answers_to(ask | {end: name}, vault)}
                found = [any(is_one_of(value, names, spare=1) for value in got) for names in ask["expect"]]
                others = [value for value in got if not any(is_one_of(value, names) for names in ask["expect"])]
                is_outdated = any(is_one_of(value, names) for value in others for names in ask["reject"])
                is_single = ask["predicate"] in BUILT_IN and not BUILT_IN[ask["predicate"]].many
                asked += 1
                replies += [_in_own_words(ask, vault)] if "question" in ask else []
                misled += is_outdated or (is_single and bool(got) and not any(found))
                if is_outdated or not all(found):
                    misses.append(f"{row['repo']}: {ask[end][0]} {ask['predicate']} gave {sorted(got)}")
    figures = {"right": ratio(asked - len(misses), asked), "not_misleading": ratio(asked - misled, asked)}
    names = ("evidence_in_5", "reply_holds_answer", "reply_characters")
    for name, each in zip(names, zip(*replies, strict=True), strict=False):
        figures[name] = ratio(sum(each), len(each))
    return Score({"questions": asked, **figures}, misses)


def _in_own_words(ask: Row, vault: Vault) -> tuple[bool, bool, int]:
    hits, reply = vault.search(ask["question"], 5), vault.ask(ask["question"]).text
    lines = {(hit.path, line) for hit in hits for line in range(hit.lines[0], hit.lines[1] + 1)}
    evidence = {(e["path"], line) for e in ask["evidence"] for line in range(e["lines"][0], e["lines"][1] + 1)}
    is_told = all(is_one_of(reply[:2000], names, spare=2000) for names in ask["expect"])
    return bool(lines & evidence), is_told, len(reply)


def _notes_in(row: Row) -> dict[str, str]:
    def git(*arguments: str) -> str:
        clone = Path(os.environ.get("MIRRORS", "."), row["repo"].replace("/", "+"), "repo")
        done = subprocess.run(["git", "-C", clone, *arguments], capture_output=True, check=False)
        if done.returncode:
            raise ValueError(f"{clone} is no clone that has the commit {row['commit']}")
        return done.stdout.decode()

    paths = git("ls-tree", "-rz", "--name-only", row["commit"], *row["folders"]).split("\0")
    return {path: git("show", f"{row['commit']}:{path}") for path in paths if path.endswith((".md", ".markdown"))}
