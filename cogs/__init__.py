"""Discord's side of the bot: one cog per area, and the screens in `ui`."""
