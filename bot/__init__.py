"""The game, its coach and the process that runs them."""

from data import aliases as aliases
