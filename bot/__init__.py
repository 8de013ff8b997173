"""The game and its coach, the Discord client, and the process that runs them."""
