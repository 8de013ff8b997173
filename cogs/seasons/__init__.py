"""The crowning of a season's champion, and their role."""
