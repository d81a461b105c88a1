"""Ways to state a fact other than as a plain clause with a cue."""
