"""The secret of one run of `erstwhile ui`. An agent may hold a token, so no token can stand for the user."""

import secrets


class LaunchKey:
    def __init__(self) -> None:
        self.key = secrets.token_urlsafe(32)
        # For the browser's command line, which any program can read for as long as the browser runs.
        self.ticket = secrets.token_urlsafe(32)
        self._is_spent = False

    def admits(self, shown: str) -> bool:
        return _same(shown, self.key)

    def exchange(self, shown: str) -> str | None:
        """Gives the key for itself, and once for the ticket."""
        if _same(shown, self.ticket) and not self._is_spent:
            self._is_spent = True
            return self.key
        return self.key if self.admits(shown) else None


def _same(shown: str, secret: str) -> bool:
    return secrets.compare_digest(shown.encode(errors="replace"), secret.encode())
