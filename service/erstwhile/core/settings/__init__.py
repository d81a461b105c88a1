"""All settings: those of a vault, those of the user, and the environment."""
