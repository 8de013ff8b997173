"""/daily, Share and the daily post."""
