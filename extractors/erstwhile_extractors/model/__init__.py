"""The trained reader of prose: what it is shown, how it is run, and how its scores become relations."""
