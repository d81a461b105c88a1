"""Writes that wait for a person to approve them."""
