"""A table's screens."""
