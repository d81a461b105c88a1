"""Search by meaning. Only `choice` may be imported without the `semantic` extra."""
