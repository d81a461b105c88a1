"""The ways in. Nothing imports them."""
