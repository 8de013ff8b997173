"""The weekly round for all hands that the bot opens by itself."""
