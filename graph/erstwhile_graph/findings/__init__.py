"""What the jobs look for in one view of the whole graph."""
