"""Live tables, their clocks and the one way that a match ends. Nothing here knows Discord."""
