"""The screens of a voyage and of the daily post."""
