"""Members whom an admin has barred from play."""
