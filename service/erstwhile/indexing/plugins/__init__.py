"""Extractors that other packages add, through the entry point group `erstwhile.extractors`."""
