"""What a user can do, as functions of a `Context`."""
