"""What Discord asks of any bot: registration, emoji, permissions and failed requests."""
