"""Opening tables and playing at them. The other features build on it."""
