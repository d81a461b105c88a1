"""Finds the commits that lead from where the log stands to the repository's head."""

from collections.abc import Iterable
from dataclasses import dataclass

from erstwhile.indexing.git.position import Position
from erstwhile.indexing.git.repository import Commit
from erstwhile_graph.store.commits import Commits
from erstwhile_graph.times import MIN_INSTANT, Instant


@dataclass(frozen=True, slots=True)
class Route:
    commits: list[Commit]  # oldest first
    overlaps: bool = False  # they may tell again what the log has
    resumes: Instant | None = None  # at a change of branch, the recorded time that they go on from
    rewritten: frozenset[str] | None = None  # all commits of a history that has lost the last one taken in


def find_route(position: Position, branch: str | None, history: Iterable[Commit], known: Commits) -> Route:
    """`history` is the head's first parents, newest first."""
    stays = position.tip is None or (branch is not None and branch == position.branch)
    left = None if stays or branch is None else known.left(branch)
    last_seen = position.tip if stays else left.tip if left else None
    walked: list[Commit] = []
    fork: Route | None = None  # from the newest commit that the log has
    for commit in history:
        if commit.hash == last_seen:
            if stays:
                return Route(walked[::-1])
            return fork or Route(walked[::-1], True, left and left.left_at)
        if fork is None and position.tip:
            if commit.hash == position.tip:
                fork = Route(walked[::-1])
            elif (at := known.recorded_at(commit.hash)) is not None:
                fork = Route(walked[::-1], True, at)
        if fork and last_seen is None:
            return fork
        walked.append(commit)
    commits = fork.commits if fork else walked[::-1]
    if last_seen is None:  # a history that the log has nothing in common with
        return Route(commits, True, None if stays else MIN_INSTANT)
    return Route(commits, True, left and left.left_at, frozenset(commit.hash for commit in walked))
