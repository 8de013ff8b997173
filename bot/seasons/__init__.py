"""The monthly season, and its champion."""
