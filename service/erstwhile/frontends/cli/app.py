"""Joins the commands."""

from collections.abc import Callable, Sequence

from cyclopts import App

from erstwhile.frontends.cli import (
    data,
    decisions,
    demo,
    doctor,
    editing,
    explorer,
    hooks,
    index,
    install,
    jobs,
    llm,
    memory,
    mirror,
    queries,
    running,
    search,
    serving,
    tokens,
    upkeep,
)

app = running.empty_app()
_COMMANDS: tuple[Callable[..., int | None] | App, ...] = (
    demo.demo,
    index.index,
    queries.facts,
    queries.timeline,
    queries.entity,
    queries.contradictions,
    queries.blame,
    queries.changes,
    queries.explain,
    *search.COMMANDS,
    *memory.COMMANDS,
    *decisions.COMMANDS,
    editing.write_note,
    llm.infer,
    explorer.ui,
    serving.serve,
    install.install,
    install.uninstall,
    hooks.hook,
    tokens.token,
    *jobs.COMMANDS,
    *data.COMMANDS,
    upkeep.health,
    doctor.doctor,
)
for _order, _command in enumerate(_COMMANDS):
    if isinstance(_command, App):
        _command.sort_key = _order
        app.command(_command)
    else:
        # As in Python and MCP, and as a shell would have it.
        _names = dict.fromkeys([_name := _command.__name__.rstrip("_"), _name.replace("_", "-")])
        app.command(_command, name=list(_names), sort_key=_order)
mirror.app.sort_key = len(_COMMANDS)
app.command(mirror.app)


def run(arguments: Sequence[str]) -> int:
    return running.run(app, arguments)
