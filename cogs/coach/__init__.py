"""/rules, /odds, Hint, Review and Verify."""
