"""The life of the process: starting, connecting, reporting its health and stopping."""
