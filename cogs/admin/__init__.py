"""/shipadmin."""
