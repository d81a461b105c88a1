"""Lists of English words that several extractors share."""
