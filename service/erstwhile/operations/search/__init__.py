"""Search by keyword and by meaning. `embedding`, `model` and `nearness` need the `semantic` extra."""
