"""The lifecycle of every timed event, and the machinery under it. It knows no feature."""
