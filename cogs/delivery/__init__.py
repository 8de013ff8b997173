"""Getting a screen to Discord: replies, and messages that are kept up to date."""
