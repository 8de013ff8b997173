"""Screens, and the machinery that gets them to Discord."""
