"""What goes wrong during the soak, besides the kills."""
