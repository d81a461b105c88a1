"""Prose: its windows, the readers' one interface, a vault's own cues, and the one checker of what readers find."""
