"""The web explorer: a page of plain ES modules, and the JSON routes behind it, which are not public surface."""
