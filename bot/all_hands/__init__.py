"""Decides what happens in a round for all hands, which the code calls a contest."""
