"""Turns the claims about one subject into facts and contradictions. Pure: no SQL and no clock."""
