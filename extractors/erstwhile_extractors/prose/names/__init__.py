"""Which thing a phrase means, and what kind of thing that is."""
