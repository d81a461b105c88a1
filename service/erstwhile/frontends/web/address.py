"""Where the server listens, and under which names and from which pages it may be called."""

import ipaddress
import re
import socket
from collections.abc import Sequence
from dataclasses import dataclass

from erstwhile.core.files import os_errors_as
from erstwhile.core.settings import environment
from erstwhile_graph.errors import InvalidArgumentError

DEFAULT_PORT = 8765
_AUTHORITY = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::[0-9]{1,5})?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Address:
    """The host and port to listen on, and the further host names and origins that are allowed."""

    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    names: frozenset[str] = frozenset()
    origins: frozenset[str] = frozenset()

    def answers_to(self, authority: str) -> bool:
        """Whether a `Host` header is allowed. Any IP address is, since DNS rebinding needs a name."""
        name = _name_in(authority)
        return name is not None and (name in ("localhost", self.host, *self.names) or _as_number(name) is not None)

    def trusts(self, origin: str, authority: str) -> bool:
        """Whether an `Origin` header is this server's own or an allowed one. Another local port is not."""
        return origin.lower() in (f"http://{authority.lower()}", f"https://{authority.lower()}", *self.origins)

    def listen(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        failure = f"The server cannot listen on {self.host}, port {self.port}"
        with os_errors_as(InvalidArgumentError, failure, "Choose another --port or --host."):
            return socket.create_server((self.host, self.port), family=family)


def read_address(host: str | None, port: int | None, names: Sequence[str], origins: Sequence[str]) -> Address:
    """The address from the arguments, or else from the environment. A vault's settings have no say."""
    stated = host or environment.variable("ERSTWHILE_HOST") or "127.0.0.1"
    chosen = stated.strip().strip("[]").lower()
    if not _as_number(chosen) and _name_in(chosen) != chosen:
        raise InvalidArgumentError(f"“{stated[:80]}” is no host.", "Give an address alone, and the port in --port.")
    number = (environment.variable("ERSTWHILE_PORT") or str(DEFAULT_PORT)).strip() if port is None else str(port)
    if not re.fullmatch(r"[0-9]{1,5}", number) or int(number) > 65535:
        raise InvalidArgumentError(f"“{number[:80]}” is no port.", "Give a number up to 65535, or 0 for any free one.")
    return Address(
        chosen,
        int(number),
        frozenset(map(_read_name, names or environment.items_in("ERSTWHILE_ALLOWED_HOSTS"))),
        frozenset(map(_read_origin, origins or environment.items_in("ERSTWHILE_ALLOWED_ORIGINS"))),
    )


def _read_name(stated: str) -> str:
    if not (name := _name_in(stated)):
        raise InvalidArgumentError(f"“{stated[:80]}” is no host name.", "Write it as notes.example, with no wildcard.")
    return name


def _read_origin(stated: str) -> str:
    scheme, _, authority = stated.lower().removesuffix("/").partition("://")
    if not re.fullmatch(r"[a-z][a-z+.-]*", scheme) or not _name_in(authority):
        raise InvalidArgumentError(f"“{stated[:80]}” is no origin.", "Write it as https://app.example, with no path.")
    return f"{scheme}://{authority.removesuffix({'http': ':80', 'https': ':443'}.get(scheme, ''))}"


def _name_in(authority: str) -> str | None:
    parts = _AUTHORITY.fullmatch(authority.lower())
    return (parts["v6"] or parts["name"]) if parts else None


def _as_number(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
