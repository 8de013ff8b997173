"""Matches as JSON records: writing, reading and checking them."""
