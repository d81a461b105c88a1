"""Asks an LLM about the prose of the notes. Only `Vault.infer` makes a call."""
