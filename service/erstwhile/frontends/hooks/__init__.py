"""What runs when a coding agent starts, stops or compacts.

Stop may take three times a bare Python start. So `entry`, `calls`, `state`, `queue` and `failures` import nothing of
the package beyond one another at first, and neither `pathlib`, `typing` nor `dataclasses`.
"""
