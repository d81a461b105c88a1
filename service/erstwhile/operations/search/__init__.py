"""Search by keyword and by meaning. Only a search by meaning imports `model` and `meaning`."""
