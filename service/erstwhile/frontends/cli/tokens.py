"""The commands that manage the tokens of `serve --http`."""

from typing import Annotated

from cyclopts import App, Parameter

from erstwhile.frontends.api.replies import Reply
from erstwhile.frontends.cli import tables
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.terminal import console, plain, print_json, say, warn, warn_of
from erstwhile.frontends.web.tokens import Token, Tokens

Name = Annotated[str, Parameter(help="Who holds it, such as laptop.")]

token = App(name="token", help="Create, list or revoke the tokens of `serve --http`.")


class TokensReply(Reply, kw_only=True):
    """A vault's tokens."""

    tokens: list[Token]


class NewTokenReply(Reply, kw_only=True):
    """A new token, with its secret."""

    token: Token
    secret: str


@token.command
def create(
    name: Name,
    *,
    write: Annotated[bool, Parameter(help="Let it write to the vault too.")] = False,
    options: Options = DEFAULTS,
) -> None:
    """Make a token for this vault, and print it once."""
    made, secret = _tokens(options).create(name, "write" if write else "read")
    if options.json:
        print_json(NewTokenReply(token=made, secret=secret))
        return
    print(secret)
    warn(f"This {made.access} token is not shown again. Send it as `Authorization: Bearer TOKEN`.", style="")


@token.command(name="list")
def list_(*, options: Options = DEFAULTS) -> None:
    """Show this vault's tokens, without their secrets."""
    listed = _tokens(options).listed()
    if options.json:
        print_json(TokensReply(tokens=listed))
    elif listed:
        table = tables.table("Name", "Access", "Made (UTC)", ratios=(1, 1, 1))
        for each in listed:
            table.add_row(plain(each.name), each.access, f"{each.created_at:%Y-%m-%d %H:%M}")
        console().print(table)
    else:
        say("This vault has no tokens.")


@token.command
def revoke(name: Name, *, options: Options = DEFAULTS) -> None:
    """End a token. A running server refuses it from its next request on."""
    tokens = _tokens(options)
    tokens.revoke(name)
    notices = [] if tokens.exist() else ["No token is left. The next start of `serve --http` makes a new one."]
    if options.json:
        print_json(TokensReply(tokens=tokens.listed(), notices=notices))
        return
    say(f"Revoked “{name}”.")
    warn_of(notices)


def _tokens(options: Options) -> Tokens:
    with options.open() as ctx:
        return Tokens(ctx.root)
