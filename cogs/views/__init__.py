"""Pure functions from data to a screen. They run no query and change no state."""
