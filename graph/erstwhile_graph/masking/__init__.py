"""Masks secrets in text, for importers and for every reader but the owner."""
