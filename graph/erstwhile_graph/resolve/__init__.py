"""Turns the claims about one subject into facts and contradictions. Pure: no SQL and no clock.

Start at `subject.py`. It applies a person's decisions to the claims (`citations`, `amendments`) and places each in
valid time (`evidence`). For each predicate it then finds the valid intervals (`ranks`, `history`, `sweep`) and where
they disagree (`conflicts`), and gives both their stored form (`builder`, `results`).
"""
