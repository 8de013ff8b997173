"""The screens of the leaderboards and of /stats."""
