"""Exact win chances, the computer players and the review. Pure. See docs/solver.md."""
