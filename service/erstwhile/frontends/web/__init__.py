"""Serving over HTTP. Every route stands behind the same guards."""
