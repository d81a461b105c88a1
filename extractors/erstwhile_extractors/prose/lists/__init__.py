"""Facts that lie in the shape of a list: rosters, CVs, attendees, inventories, and items under a lead-in."""
