"""Finds the commits that lead from where the log stands to the repository's head, and gives each its time."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from erstwhile.indexing.git import Commit
from erstwhile.indexing.history.position import Position
from erstwhile_graph.store.commits import Commits
from erstwhile_graph.times import MIN_INSTANT, Instant


@dataclass(frozen=True, slots=True)
class Route:
    """The commits to take in, and how they join on to the log."""

    commits: list[Commit]  # oldest first
    overlaps: bool = False  # they may tell again what the log has
    resumes: Instant | None = None  # at a change of branch, the transaction time that they go on from
    rewritten: frozenset[str] | None = None  # all commits of a history that has lost the last one taken in


def find_route(position: Position, branch: str | None, history: Iterable[Commit], known: Commits) -> Route:
    """The route from `position` to the head. `history` is the head's first parents, newest first."""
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


def instants_for(times: Sequence[Instant], after: Instant, now: Instant, is_first: bool) -> list[Instant]:
    """The transaction time of each commit. A commit's own time may be wrong, and transaction time only goes forward.

    `times` are the commits' own, oldest commit first. Answers about the time up to `after` must not change.
    As many as can keep their time. One that is too early follows its parent, and one that is too late goes just before
    its child. So does one that was made before `after` and has only now arrived, unless this is the first replay.
    """
    kept = _longest_run([(index, time) for index, time in enumerate(times) if after < time <= now])
    wanted: list[Instant | None] = []
    previous = after if is_first else None
    for index, time in enumerate(times):
        if index in kept:
            previous = time
        wanted.append(previous if previous is not None and time <= previous else None)
    instants, following = [], now
    for at in reversed(wanted):
        following = following - 1 if at is None else at
        instants.append(following)
    instants.reverse()
    for index, at in enumerate(instants):
        instants[index] = after = max(at, after + 1)
    return instants


def _longest_run(times: list[tuple[int, Instant]]) -> set[int]:
    """The longest subsequence that never runs backwards. Taken from the end, it sides with the parent in a tie."""
    tails: list[Instant] = []
    ends: list[int] = []
    following: dict[int, int | None] = {}
    for index, time in reversed(times):
        length = bisect_right(tails, -time)
        following[index] = ends[length - 1] if length else None
        tails[length : length + 1] = [-time]
        ends[length : length + 1] = [index]
    run = set()
    step = ends[-1] if ends else None
    while step is not None:
        run.add(step)
        step = following[step]
    return run
