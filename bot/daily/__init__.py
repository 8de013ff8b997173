"""A server's days, its voyages and its daily post."""
