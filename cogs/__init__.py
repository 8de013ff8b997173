"""The Discord half of the bot: one thin cog for each feature."""
