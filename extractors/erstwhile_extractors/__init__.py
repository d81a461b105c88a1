"""Turns the text of one note into claims. Every extractor is a pure function of that note and the settings."""
