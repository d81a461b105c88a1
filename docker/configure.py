"""Writes the .env that Compose reads: the vault, its owner, and a new token and password. It needs only Python."""

import argparse
import os
import re
import secrets
from hashlib import sha256
from pathlib import Path


def settings_for(vault: Path) -> dict[str, object]:
    owner = vault.stat()
    label = re.sub(r"[^a-z0-9]+", "-", vault.name.lower())[:40].strip("-") or "vault"
    name = f"{label}-{sha256(os.fsencode(vault)).hexdigest()[:6]}"
    return {
        "COMPOSE_PROJECT_NAME": f"erstwhile-{name}",  # so that another vault never meets this one's volumes
        "VAULT_FOLDER": vault,
        # Windows has no such ids, and there Docker gives the files to the user anyway.
        "VAULT_UID": 1000 if os.name == "nt" else owner.st_uid,
        "VAULT_GID": 1000 if os.name == "nt" else owner.st_gid,
        "MCP_TOKEN": secrets.token_hex(24),
        "GRAPH_PASSWORD": secrets.token_hex(24),
        "GRAPH_GROUP": name,
    }


def quoted(value: object) -> str:
    return '"' + re.sub(r'[\\"$]', r"\\\g<0>", str(value)) + '"'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path, help="the folder of notes")
    parser.add_argument("--file", type=Path, default=Path(__file__).with_name(".env"), help="where to write")
    arguments = parser.parse_args()
    vault, file = arguments.vault.expanduser().resolve(), arguments.file
    if not vault.is_dir():
        parser.error(f"{vault} is not a folder.")
    settings = settings_for(vault)
    try:
        with open(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as stream:
            stream.writelines(f"{name}={quoted(value)}\n" for name, value in settings.items())
    except FileExistsError:
        parser.error(f"{file} exists, and Neo4j may have its password. Edit it, or name another with --file.")
    except OSError as error:
        parser.error(f"{file} cannot be written: {error.strerror}.")
    print(f"Wrote {file}. Clients send its MCP_TOKEN, and Neo4j's user `neo4j` has its GRAPH_PASSWORD.")
    if settings["VAULT_UID"] == 0:
        print("The vault belongs to root, so the containers will run as root. Change its owner, and VAULT_UID with it.")


if __name__ == "__main__":
    main()
