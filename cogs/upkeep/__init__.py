"""What follows when a channel or a server goes."""
