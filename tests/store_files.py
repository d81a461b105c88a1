"""Looks into a store and its backups, and harms them, from outside the product."""

from contextlib import closing

import apsw


def store_of(notes):
    return notes.path / ".erstwhile/store.sqlite"


def run_sql(file, sql):
    with closing(apsw.Connection(str(file))) as connection:
        return connection.execute(sql).get


def back_up(notes):
    return notes._backups.make(notes._now())


def damage(notes, table="revisions"):
    notes.close()
    page = run_sql(store_of(notes), f"SELECT rootpage FROM sqlite_schema WHERE name = '{table}'")
    with store_of(notes).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
