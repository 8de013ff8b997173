"""What members see and press in Discord: one thin cog for each feature."""
