"""The words and the cues that the rules know."""
