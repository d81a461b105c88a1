"""What can go wrong with git."""


class GitError(Exception):
    """Git is missing, or cannot read the repository."""
