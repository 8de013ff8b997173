"""The game, its coach and the process that runs them."""
