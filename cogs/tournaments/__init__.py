"""/tournament, and its messages and threads."""
