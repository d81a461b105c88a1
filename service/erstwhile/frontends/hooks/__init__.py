"""What runs when a coding agent starts, stops or compacts.

Stop may take three times a bare Python start. So `entry`, `calls` and what they import at their top stay clear of the
graph package, and of `pathlib`, `typing` and `dataclasses`.
"""
