"""The one facade. The command line, the MCP server and the jobs are thin callers of it.

It is imported at its first use, so that a command that only asks can open `Answering` and load no other part.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from erstwhile.vault.whole import Vault as Vault
else:

    def __getattr__(name):
        if name == "Vault":
            from erstwhile.vault.whole import Vault

            return Vault
        raise AttributeError(f"module 'erstwhile.vault' has no attribute {name!r}")
