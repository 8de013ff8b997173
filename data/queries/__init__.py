"""The queries, in a module for each feature."""
