"""What a game night adds to a round for all hands: its ping, and word of the next."""
