"""A member's say over what is kept about them."""
