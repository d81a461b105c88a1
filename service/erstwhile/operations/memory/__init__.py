"""The verbs of MEMORY_VERBS v1: what an agent remembers, recalls and forgets."""
