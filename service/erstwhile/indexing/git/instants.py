"""Gives commits their recorded times. A commit's own time may be wrong, and recorded time only goes forward."""

from bisect import bisect_right
from collections.abc import Sequence

from erstwhile_graph.times import Instant


def instants_for(times: Sequence[Instant], after: Instant, now: Instant, is_first: bool) -> list[Instant]:
    """`times` are the commits' own, oldest commit first. All up to `after` has been answered for, and must stay so.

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
        tails[length : length + 1], ends[length : length + 1] = [-time], [index]
    run, step = set(), ends[-1] if ends else None
    while step is not None:
        run.add(step)
        step = following[step]
    return run
