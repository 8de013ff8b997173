"""The pictures. Drawing one is slow, so call these off the event loop."""
